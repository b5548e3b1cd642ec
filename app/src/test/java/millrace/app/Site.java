package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.engine.plan.Strategy;
import millrace.sandbox.DatabaseServer;
import millrace.sandbox.MysqlServer;
import millrace.sandbox.PostgresServer;
import millrace.sandbox.Relay;
import millrace.sandbox.SmallDisk;
import millrace.testkit.Engine;
import millrace.testkit.Eventually;
import millrace.testkit.Postgres;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A database that can be made to fail: on a server of its own behind a relay, if its engine has a server to crash. */
record Site(TestDatabase database, DatabaseServer server, Relay relay) implements AutoCloseable {
    static Site of(Engine engine) {
        if (engine == Engine.POSTGRESQL) {
            PostgresServer server = Postgres.NEWEST.start(Map.of());
            return relayed(Postgres.database(server), server);
        }
        if (engine.isMysql()) {
            // Its files are copied for a backup.
            MysqlServer server = engine.start(engine == Engine.MARIADB ? Map.of("innodb_log_file_size", "16M") : Map.of());
            return relayed(Engine.database(server), server);
        }
        return new Site(engine.target(), null, null);
    }

    private static Site relayed(TestDatabase database, DatabaseServer server) {
        try {
            return new Site(database, server, new Relay(server.port()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isServer() {
        return server != null;
    }

    String address() {
        return isServer() ? relay.relay(database.address()) : database.address();
    }

    @Override
    public void close() {
        if (isServer()) {
            relay.close();
            server.close();
        }
    }
}

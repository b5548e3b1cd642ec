package millrace.bench.database;

import java.util.Map;
import millrace.sandbox.PostgresBinaries;
import millrace.sandbox.PostgresServer;

/** A source server and a target server, shared by all the contenders of one race. */
public final class Servers implements AutoCloseable {
    // No checkpoint or vacuum starts by itself, since it would slow whichever contender happened to be running.
    private static final Map<String, String> SETTINGS = Map.of(
            "shared_buffers", "2GB",
            "max_wal_size", "16GB",
            "checkpoint_timeout", "1h",
            "autovacuum", "off",
            "maintenance_work_mem", "256MB",
            "max_worker_processes", "20",
            "max_logical_replication_workers", "8",
            "max_sync_workers_per_subscription", "4");

    private final PostgresServer sourceServer = PostgresServer.start(PostgresBinaries.newest(), SETTINGS);
    private final PostgresServer targetServer = PostgresServer.start(PostgresBinaries.newest(), SETTINGS);
    private final Database source = Database.create(sourceServer, "source");
    private int targets;

    public static String version() {
        try (PostgresServer server = PostgresServer.start(PostgresBinaries.newest(), Map.of())) {
            return "PostgreSQL "
                    + new Database(server, "postgres")
                            .query("SHOW server_version")
                            .get(0);
        }
    }

    public Database source() {
        return source;
    }

    /** An empty database, whose name no other target has. */
    public Database newTarget() {
        return Database.create(targetServer, "copy" + ++targets);
    }

    /** Flushes both logs and all dirty pages, so that a contender inherits no work from what ran before it. */
    public void settle() {
        sourceServer.execute("postgres", "CHECKPOINT");
        targetServer.execute("postgres", "CHECKPOINT");
    }

    @Override
    public void close() {
        try (sourceServer) {
            targetServer.close();
        }
    }
}

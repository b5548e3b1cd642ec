package millrace.bench.database;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import millrace.sandbox.MysqlBinaries;
import millrace.sandbox.MysqlServer;

/** A MariaDB server, with as much room as {@link Servers} gives PostgreSQL. */
final class MariaDb implements AutoCloseable {
    private static final Map<String, String> SETTINGS =
            Map.of("innodb_buffer_pool_size", "2G", "innodb_log_file_size", "2G");

    // InnoDB's VACUUM and CHECKPOINT: waits until old row versions are purged, then writes out the tables' pages.
    private static final String TIDY = """
            SET GLOBAL innodb_max_purge_lag_wait = 0;
            SELECT CONCAT('FLUSH TABLES ', GROUP_CONCAT(table_name), ' FOR EXPORT') INTO @flush
            FROM information_schema.tables WHERE table_schema = DATABASE();
            EXECUTE IMMEDIATE COALESCE(@flush, 'DO 0');
            UNLOCK TABLES""";

    private final MysqlServer server;

    private MariaDb(Map<String, String> settings) {
        server = MysqlServer.start(MysqlBinaries.ofMariaDb(), settings);
    }

    /** It keeps no binlog. */
    static MariaDb forTargets() {
        return new MariaDb(SETTINGS);
    }

    /** Its commits do not wait for the disk, so that a backlog is soon written. */
    static MariaDb forSources() {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.putAll(MysqlServer.LOGGING);
        settings.put("innodb_flush_log_at_trx_commit", "2");
        return new MariaDb(settings);
    }

    Endpoint newDatabase(String name) {
        server.execute("mysql", "CREATE DATABASE " + name);
        return new Endpoint(
                name,
                server.address(name),
                () -> server.connect(name),
                Optional.empty(),
                () -> server.execute(name, TIDY));
    }

    @Override
    public void close() {
        server.close();
    }
}

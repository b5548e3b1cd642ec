package millrace.testkit;

import java.util.HashMap;
import java.util.Map;
import millrace.sandbox.PostgresBinaries;
import millrace.sandbox.PostgresServer;

/** The supported versions at each end of the range, with servers that start when first needed and end with the JVM. */
public enum Postgres {
    OLDEST("/postgres-oldest.jar"),
    NEWEST("/postgres-newest.jar");

    private static final Map<String, PostgresServer> SHARED = new HashMap<>();

    /** They never crash, and autovacuum would visit each of their hundreds of databases every minute. */
    private static final Map<String, String> SHARED_SETTINGS =
            Map.of("fsync", "off", "full_page_writes", "off", "autovacuum", "off", "max_prepared_transactions", "4");

    private final String binaries;

    Postgres(String binaries) {
        this.binaries = binaries;
    }

    /** A new database on this version's shared source server. */
    public TestDatabase source() {
        return database(shared("source"));
    }

    /** A new database on this version's shared target server. */
    public TestDatabase target() {
        return database(shared("target"));
    }

    /** A server of the caller's own, to crash or to configure. Logins need the password. */
    public PostgresServer start(Map<String, String> settings) {
        return PostgresServer.start(PostgresBinaries.fromResource(binaries), settings);
    }

    public static TestDatabase database(PostgresServer server) {
        String name = Engine.newName();
        server.execute("postgres", "CREATE DATABASE " + name);
        return new PostgresDatabase(server, name);
    }

    private PostgresServer shared(String role) {
        synchronized (SHARED) {
            return SHARED.computeIfAbsent(name() + role, unused -> {
                PostgresServer server = start(SHARED_SETTINGS);
                // Tests make roles of their own, with no passwords.
                server.writeFile("pg_hba.conf", "host all all 127.0.0.1/32 trust\n");
                server.stop();
                server.start();
                return server;
            });
        }
    }
}

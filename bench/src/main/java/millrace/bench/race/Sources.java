package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.Variant;
import millrace.bench.database.Database;
import millrace.bench.database.Endpoint;
import millrace.bench.database.Endpoints;
import millrace.bench.database.Engine;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Totals;
import millrace.bench.workload.ScriptedWorkload;

/**
 * One workload at a source of each engine. The PostgreSQL source is the original. Any other is a copy of it as it is when that one is
 * first asked for, which Millrace makes outside any timing.
 */
final class Sources {
    static final Variant REFRESH = Variant.with(Millrace.NAME, "mode: refresh\n");

    private final Millrace millrace;
    private final ScriptedWorkload workload;
    private final Database original;
    private final Endpoints endpoints;
    private final Totals totals;
    private final Map<Engine, Source> made = new EnumMap<>(Engine.class);

    /** A source, and what a copy of it has to hold. */
    record Source(Endpoint endpoint, Totals totals, Fingerprint holds) {
        void requireEqual(Endpoint copy) throws SQLException {
            Course.requireEqual(holds, totals.of(copy.database()));
        }
    }

    /** The original is filled, and has no backlog yet. */
    Sources(Millrace millrace, ScriptedWorkload workload, Database original, Endpoints endpoints) throws SQLException {
        this.millrace = millrace;
        this.workload = workload;
        this.original = original;
        this.endpoints = endpoints;
        this.totals = Totals.over(original, original.tables());
        addUp(Engine.POSTGRESQL, Endpoint.of(original));
    }

    Source of(Engine engine) throws IOException, InterruptedException {
        Source source = made.get(engine);
        if (source == null) {
            source = copyOriginal(engine);
            made.put(engine, source);
        }
        return source;
    }

    /** At each source so far that has a log. */
    void writeBacklog() throws SQLException {
        Course.writeBacklog(original, workload);
        addUp(Engine.POSTGRESQL, Endpoint.of(original));
        Source mariaDb = made.get(Engine.MARIADB);
        if (mariaDb != null) {
            Course.progress(workload.name() + ": writing the backlog in MariaDB");
            workload.writeBacklogInMariaDb(mariaDb.endpoint().database());
            mariaDb.endpoint().tidy().run();
            addUp(Engine.MARIADB, mariaDb.endpoint());
        }
    }

    /** It is taken to hold the original's totals, so a fault in making it shows as an unequal copy. */
    private Source copyOriginal(Engine engine) throws IOException, InterruptedException {
        Course.progress(workload.name() + ": filling a source in " + engine.title());
        Endpoint copy = endpoints.newSource(engine);
        millrace.as(REFRESH).runOnce(original, copy, Course.timeLimit(workload.scale()));
        if (engine == Engine.DUCKDB) {
            // Millrace makes none there, and the other sources have them.
            copy.database().execute(original.keysAndIndexes());
        }
        copy.tidy().run();
        return new Source(copy, totals, of(Engine.POSTGRESQL).holds());
    }

    private void addUp(Engine engine, Endpoint source) throws SQLException {
        made.put(engine, new Source(source, totals, totals.of(source.database())));
    }
}

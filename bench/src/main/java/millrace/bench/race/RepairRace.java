package millrace.bench.race;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import millrace.bench.contender.ContenderFailure;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.Variant;
import millrace.bench.database.Database;
import millrace.bench.database.Endpoint;
import millrace.bench.database.Fingerprint;
import millrace.bench.database.Servers;
import millrace.bench.report.Heading;
import millrace.bench.report.MarkdownTable;
import millrace.bench.report.Results;

/** Times the quarantine and both ways to mend a copy, where one row in a thousand is refused, beside a table ten times as large. */
public record RepairRace(double scale) implements SoloRace {
    private static final String SMALL = "small";
    private static final String REFUSED = "id % 1000 = 0";

    @Override
    public Heading heading() {
        return new Heading("Quarantine and repair", "s", false);
    }

    @Override
    public Results run(Millrace millrace) throws IOException, InterruptedException {
        Millrace lenient = millrace.as(Variant.with(Millrace.NAME, "on-error: quarantine\n"));
        long rows = Math.max(1_000, Math.round(100_000 * scale));
        Results results = new Results();
        run(lenient, SMALL, rows, results);
        run(lenient, "ten times that", 10 * rows, results);
        return results;
    }

    private void run(Millrace millrace, String size, long rows, Results results)
            throws IOException, InterruptedException {
        Duration limit = Course.timeLimit(scale);
        try (Servers servers = new Servers()) {
            Database source = servers.source();
            Database copy = servers.newTarget();
            Endpoint target = Endpoint.of(copy);
            Course.Run catchUp = () -> millrace.runOnce(source, target, limit);
            Course.Check equal = () -> Course.requireEqual(Fingerprint.of(source), copy);
            Step step = (name, run, check) -> results.add(name, size, Course.time(name, size, servers, run, check));
            source.execute("CREATE TABLE items (id int PRIMARY KEY, n int, note text)");
            catchUp.toEnd();
            source.execute("INSERT INTO items SELECT id, 0, md5(id::text) FROM generate_series(1, " + rows + ") id");
            catchUp.toEnd();

            update(source, rows);
            step.time("a backlog that is all taken", catchUp, equal);

            copy.execute("ALTER TABLE items ADD CONSTRAINT picky CHECK (NOT (n = 2 AND " + REFUSED + "))");
            update(source, rows);
            step.time("one with refused changes", catchUp, () -> {
                if (!copy.query("SELECT count(*) FROM items WHERE n = 1")
                        .equals(List.of(String.valueOf(rows / 1000)))) {
                    throw new ContenderFailure("wrong", "other changes than the refused ones were set aside");
                }
            });

            copy.execute("ALTER TABLE items DROP CONSTRAINT picky");
            step.time("errors --retry", () -> millrace.complete(source, target, limit, "errors", "--retry"), equal);

            copy.execute("DELETE FROM items WHERE " + REFUSED);
            step.time("verify --repair", () -> millrace.complete(source, target, limit, "verify", "--repair"), equal);
        }
    }

    /** Every row, in transactions of a hundred. */
    private static void update(Database source, long rows) {
        source.execute("DO 'BEGIN FOR top IN 100.." + (rows + 99) + " BY 100 LOOP"
                + " UPDATE items SET n = n + 1 WHERE id BETWEEN top - 99 AND top; COMMIT; END LOOP; END'");
    }

    @Override
    public String render(Results results) {
        return new MarkdownTable(heading(), results, SMALL).render();
    }

    private interface Step {
        void time(String name, Course.Run run, Course.Check check) throws IOException, InterruptedException;
    }
}

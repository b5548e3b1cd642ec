package millrace.bench.workload;

import millrace.bench.database.Database;

/** Another workload, plus the table and procedures of {@code probes.sql}. */
public record ProbedWorkload(Workload base) implements Workload {
    @Override
    public String name() {
        return base.name() + " with probes";
    }

    @Override
    public void createTables(Database database) {
        base.createTables(database);
        database.execute(ScriptedWorkload.script("probes"));
    }

    @Override
    public void fill(Database source) {
        base.fill(source);
    }

    @Override
    public void writeBacklog(Database source) {
        base.writeBacklog(source);
    }
}

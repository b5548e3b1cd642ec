package millrace.bench.workload;

import millrace.bench.database.Database;

/** Tables, their first rows, and changes to them. The same scale always gives the same rows and changes. */
public interface Workload {
    String name();

    void createTables(Database database);

    void fill(Database source);

    /** Commits need not be durable, or visible to the log's readers, until a synchronous commit follows them. */
    void writeBacklog(Database source);
}

package millrace.api.target;

import java.util.List;
import java.util.Map;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.source.Definition;

/** One connection that creates and fills tables. What it does is not durable until {@link #commit} returns. */
public interface Loader extends AutoCloseable {
    /**
     * Creates a table without its indexes, and the schemas and types that it needs.
     *
     * @return a note on each optional part, such as a default, that this target could not take
     */
    List<String> create(Destination destination, Definition definition);

    /** Removes every row of these tables, and their changes from the quarantine. */
    void empty(List<Destination> destinations);

    /** The same, as a transaction's first work, while readers go on seeing the rows until the commit. A history keeps its own. */
    void clear(List<Destination> destinations);

    /** How much {@link #insert} should be given at once. */
    int batchBytes();

    /** A row that the target refuses is set aside, if its mapping says so. The rows' bytes last only until it returns. */
    void insert(Destination destination, List<Row> rows);

    /** The same, but each row that the target refuses is only left out. Returns the refusals by the rows' places. */
    Map<Integer, ReplicationException> offer(Destination destination, List<Row> rows);

    /** Says that the table keeps the rows that it has, so that each one that is loaded overwrites any with its key. */
    void keepRows(Destination destination);

    /**
     * Ends these differences, and with them the table's quarantine, except for rows that are set aside again.
     *
     * @return false if a row could not be found by its key. Only {@link #close} may follow.
     */
    boolean mend(Destination destination, List<Difference> differences);

    /**
     * Builds those of the table's keys and indexes that it lacks.
     *
     * @return a note on each optional index that this target could not take
     */
    List<String> index(Destination destination, Definition definition);

    void commit();

    /** Undoes what is uncommitted. */
    @Override
    void close();
}

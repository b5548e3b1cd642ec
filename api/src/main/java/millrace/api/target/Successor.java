package millrace.api.target;

import java.util.List;
import java.util.Map;
import millrace.api.data.Table;
import millrace.api.source.Definition;
import millrace.api.source.Remainder;

/** Readies a target to take over from its source. */
public interface Successor extends AutoCloseable {
    /**
     * Adds foreign keys, has new rows numbered from the source's counters, and gives the copies that have a definition any index or
     * default that they lack. It can be repeated, and then removes the constraints that it added and the source no longer has.
     *
     * @param last whether the replication has no more to write
     * @return a note on each thing that it left out
     */
    List<String> complete(
            List<Destination> destinations, Map<Table, Definition> definitions, Remainder remainder, boolean last);

    /** Stores whether the copy has been found equal. */
    void recordVerified(boolean equal);

    @Override
    void close();
}

package millrace.sql;

import java.util.List;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.data.Column;
import millrace.api.source.Source;
import millrace.api.target.Target;

/** An engine whose databases can be stages. */
public interface StageEngine extends Connector {
    /** The role is what its messages call the database. */
    Dialect dialect(Address address, String role);

    /** Each CCD that is written to it registers itself as a source. */
    @Override
    default Target target(Address address, String replication) {
        return new SqlTarget(dialect(address, "target"), replication, true);
    }

    /** The columns of a table in the default schema. Empty if there is none. */
    default List<Column> columnsOf(Address address, String table) {
        try (Source source = source(address, false)) {
            return source
                    .survey(
                            (name, inDefaultSchema) ->
                                    inDefaultSchema && name.name().equals(table),
                            null)
                    .tables()
                    .stream()
                    .flatMap(found -> found.columns().stream())
                    .toList();
        }
    }
}

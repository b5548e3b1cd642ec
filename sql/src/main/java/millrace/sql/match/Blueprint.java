package millrace.sql.match;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Column;
import millrace.api.data.ValueType;
import millrace.api.source.Definition;
import millrace.api.target.Mapping;

/** The SQL for a copy that is made from a table's columns, key and plain indexes alone. */
public record Blueprint(Mapping mapping, Naming naming) {
    /** Leaves room for a digest in the shortest limit on a name. */
    private static final int READABLE_CHARACTERS = 50;

    /** The user's {@code types} outrank the dialect's. */
    public String createTable(List<String> types, boolean withKey) {
        StringJoiner parts = new StringJoiner(", ", "CREATE TABLE " + name() + " (", ")");
        List<Column> columns = mapping.table().columns();
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            // Any other may meet an unfit value, which the user may then want as NULL.
            boolean alwaysFits = Set.of(ValueType.Kind.INTEGER, ValueType.Kind.BOOLEAN)
                            .contains(column.type().portable().kind())
                    && !mapping.types().containsKey(column.name());
            boolean notNull = mapping.table().key().contains(index) || (!column.nullable() && alwaysFits);
            parts.add(column(index) + " " + mapping.types().getOrDefault(column.name(), types.get(index))
                    + (notNull ? " NOT NULL" : ""));
        }
        if (withKey && !mapping.table().key().isEmpty()) {
            parts.add(primaryKey());
        }
        return parts.toString();
    }

    /** The note on an optional object that the target refused. Throws the failure if it may pass. */
    public static String leftOut(ReplicationException failure) {
        if (failure.kind() == ReplicationException.Kind.TRANSIENT) {
            throw failure;
        }
        return "Left out, with no effect on the rows: " + Problem.firstLine(failure);
    }

    public String name() {
        return naming.quote(naming.place(mapping));
    }

    public String primaryKey() {
        return "PRIMARY KEY (" + columns(mapping.table().keyInOrder()) + ")";
    }

    /** The columns are as the index lists them. */
    public String createIndex(Definition.Index index, boolean unique, String columns) {
        return "CREATE " + (unique ? "UNIQUE " : "") + "INDEX " + naming.quote(nameOf(index)) + " ON " + name() + " ("
                + columns + ")";
    }

    /** Unique in the schema, which a source's name for an index need not be. */
    public String nameOf(Definition.Index index) {
        String whole = naming.place(mapping).name() + "_" + index.name();
        String readable = whole.replaceAll("[^\\w]", "");
        return naming.spelling()
                .apply(readable.substring(0, Math.min(readable.length(), READABLE_CHARACTERS)) + "_"
                        + UUID.nameUUIDFromBytes((naming.place(mapping).name() + "\0" + index.name()).getBytes(UTF_8))
                                .toString()
                                .substring(0, 8));
    }

    public String columns(List<Integer> indexes) {
        return indexes.stream().map(this::column).collect(joining(", "));
    }

    private String column(int index) {
        return naming.quote(naming.column(mapping, index));
    }
}

package millrace.engine.setup;

import millrace.api.data.TableName;

/** The name under which a mapping's state is stored and shown. A table's first has the table's own, and any other adds a label. */
public record MappingName(TableName table, String label) {
    private static final String ARROW = " -> ";

    public static MappingName parse(TableName name) {
        int arrow = name.name().lastIndexOf(ARROW);
        return arrow < 0
                ? new MappingName(name, "")
                : new MappingName(
                        new TableName(name.schema(), name.name().substring(0, arrow)),
                        name.name().substring(arrow + ARROW.length()));
    }

    public TableName whole() {
        return label.isEmpty() ? table : new TableName(table.schema(), table.name() + ARROW + label);
    }
}

package millrace.postgres.snapshot;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import millrace.api.data.Column;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;
import millrace.postgres.capture.ExportedSnapshot;
import millrace.postgres.capture.SpareSnapshot;
import millrace.postgres.catalog.Layout;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import millrace.postgres.values.ArrayParameter;
import millrace.postgres.values.Carriers;
import millrace.postgres.values.PostgresType;
import millrace.postgres.values.RowQuery;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Takes snapshots of a source, and fetches single rows from it. */
public final class Snapshots {
    private final Server server;
    private final SharedConnection catalog;
    private final Function<Table, Layout> layouts;
    private final SpareSnapshot spare;
    private @Nullable Carriers carriers;

    public Snapshots(Server server, SharedConnection catalog, Function<Table, Layout> layouts, SpareSnapshot spare) {
        this.spare = spare;
        this.server = server;
        this.catalog = catalog;
        this.layouts = layouts;
    }

    public Snapshot take(List<Table> tables) {
        ExportedSnapshot exported = spare.take();
        try {
            if (exported == null) {
                String slot = "millrace_load_" + UUID.randomUUID().toString().replace("-", "");
                exported = ExportedSnapshot.ofNewSlot(server, slot, true);
            }
        } catch (SQLException e) {
            throw server.translate(e, "take a snapshot");
        }
        return new PostgresSnapshot(server, catalog, exported, tables, layouts);
    }

    /** Takes no slot, and so no privilege. */
    public Snapshot takeWithoutLog(List<Table> tables) {
        try {
            return new PostgresSnapshot(server, catalog, ExportedSnapshot.ofNewTransaction(server), tables, layouts);
        } catch (SQLException e) {
            throw server.translate(e, "take a snapshot");
        }
    }

    public @Nullable Row fetch(Table table, Row identity) {
        if (table.key().isEmpty() || layouts.apply(table).seen() == null) {
            return null;
        }
        return catalog.get("fetch a row of " + table, connection -> {
                    carriers = carriers == null ? new Carriers(connection) : carriers;
                    StringJoiner conditions = new StringJoiner(" AND ");
                    List<Object> parameters = new ArrayList<>();
                    for (int index : table.key()) {
                        Column column = table.columns().get(index);
                        PostgresType type = (PostgresType) column.type();
                        ArrayParameter value = new ArrayParameter(
                                type.asText() ? "text" : type.base().name(), 0);
                        value.add(identity, identity.cell(index));
                        value.carriedBy(carriers);
                        parameters.add(value);
                        conditions.add(Quote.name(column.name()) + type.toBase() + " "
                                + type.base().equality() + " (?)[1]::"
                                + type.base().name());
                    }
                    String query = "SELECT " + RowQuery.cellBytes(table) + " FROM "
                            + layouts.apply(table).root().rows() + " WHERE " + conditions;
                    List<Row> rows = Sql.list(
                            connection, query, row -> RowQuery.fromCellBytes(table, row), parameters.toArray());
                    return rows.stream().findFirst();
                })
                .orElse(null);
    }
}

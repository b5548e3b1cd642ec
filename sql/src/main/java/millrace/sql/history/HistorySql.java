package millrace.sql.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import millrace.api.data.Edit;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Sequence;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.sql.Dialect;
import millrace.sql.Sql;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;
import millrace.sql.values.Texts;

/** SQL on a CD or a CCD that exists. {@code key} has the places of the columns that tell its source's rows apart. */
public record HistorySql(Dialect.Control control, Copy copy, List<Integer> key) {
    public static final int SEQUENCE = 0;
    public static final int INTENT = 1;
    public static final int OPERATION = 2;
    public static final int LOGMARKER = 3;

    public static HistorySql of(Dialect dialect, Table table) {
        int first = ((TableKind.History) table.kind()).firstData();
        return new HistorySql(
                dialect.control(),
                dialect.tables().copy(table),
                requireNonNull(table.derivation()).key().stream()
                        .map(column -> first + column)
                        .toList());
    }

    /** With its table's name, so that it means the same in an order or a subquery. */
    public String column(int place) {
        return copy.name() + "." + bare(place);
    }

    private String bare(int place) {
        return copy.at(List.of(place)).get(0).name();
    }

    /** What follows a condition, for rows in the source's order. */
    public String inOrder() {
        return " ORDER BY " + column(SEQUENCE) + ", " + column(INTENT);
    }

    public Sequences sequences() {
        return new Sequences(control, copy.name(), column(SEQUENCE));
    }

    /** A condition for each key's newest row up to a sequence, unless that ends it. */
    public String live(boolean condensed, Sequence until) {
        return live(condensed, table -> table + "." + bare(SEQUENCE) + " <= " + control.literal(until.bytes()));
    }

    /** {@code counts} gives the condition for the rows that count, by their table's name in the query. */
    private String live(boolean condensed, UnaryOperator<String> counts) {
        String live =
                column(OPERATION) + " NOT IN ('D', '" + Ibmsnap.TRUNCATION + "') AND " + counts.apply(copy.name());
        if (condensed) {
            return live;
        }
        StringJoiner later = new StringJoiner(" AND ");
        for (int place : key) {
            later.add("later." + bare(place) + " = " + column(place));
        }
        String sequence = "later." + bare(SEQUENCE);
        later.add(sequence + " >= " + column(SEQUENCE)).add(counts.apply("later"));
        later.add(
                "(" + sequence + " > " + column(SEQUENCE) + " OR later." + bare(INTENT) + " > " + column(INTENT) + ")");
        return live + " AND NOT EXISTS (SELECT 1 FROM " + copy.name() + " later WHERE " + later + ")";
    }

    Sequence lastIntent(Connection connection) throws SQLException {
        return new Sequences(control, copy.name(), column(INTENT))
                .newest(connection, sequences().after(newest(connection).previous()));
    }

    Sequence newest(Connection connection) throws SQLException {
        return sequences().newest(connection, "1 = 1");
    }

    /** Gives these columns of one row the values of the last row before it with the key of the row at {@code keyedAt}, among those after {@code start}. */
    void fill(Connection connection, List<Integer> columns, Sequence start, Sequence intent, Sequence keyedAt)
            throws SQLException {
        String sequence = bare(SEQUENCE);
        String place = bare(INTENT);
        String at = control.literal(new Sequence(intent.high(), 0).bytes());
        String before = " FROM " + copy.name() + " o JOIN " + copy.name() + " p ON "
                + key.stream()
                        .map(column -> "p." + bare(column) + " = o." + bare(column))
                        .collect(joining(" AND "))
                + " WHERE o." + sequence + " = " + at + " AND o." + place + " = " + control.literal(keyedAt.bytes())
                + " AND p." + sequence + " > " + control.literal(start.bytes()) + " AND p." + sequence + " <= " + at
                + " AND (p." + sequence + " < " + at + " OR p." + place + " < o."
                + place + ")"
                + " ORDER BY p." + sequence + " DESC, p." + place + " DESC" + control.oneRow(0);
        // MySQL lets an UPDATE read its own table only through a derived one.
        String values = columns.stream()
                .map(this::bare)
                .map(name -> name + " = coalesce((SELECT held FROM (SELECT p." + name + " AS held" + before
                        + ") earlier), " + name + ")")
                .collect(joining(", "));
        Sql.execute(
                connection,
                "UPDATE " + copy.name() + " SET " + values + " WHERE " + sequence + " = " + at + " AND " + place + " = "
                        + control.literal(intent.bytes()));
    }

    /** Has the lists of unsent columns follow these. */
    public void relist(Connection connection, List<Edit.RenameColumn> renames) throws SQLException {
        String unsent = Ibmsnap.UNSENT.name();
        for (Edit.RenameColumn rename : renames) {
            Sql.update(
                    connection,
                    "UPDATE " + copy.name() + " SET " + unsent + " = REPLACE(" + unsent + ", ?, ?) WHERE " + unsent
                            + " IS NOT NULL",
                    "," + Ibmsnap.listed(rename.from()),
                    "," + Ibmsnap.listed(rename.to()));
        }
    }

    /** Ends a CCD's live rows. With no key, SQL cannot tell which those are, so unless that is {@code listed} elsewhere one row says so. */
    void endAll(Connection connection, Sequence commit, Sequence intent, LocalDateTime time, boolean listed)
            throws SQLException {
        if (!key.isEmpty()) {
            deleteAll(connection, head(commit, intent, "D", time));
        } else if (!listed) {
            Sql.execute(
                    connection,
                    "INSERT INTO " + copy.name() + " ("
                            + String.join(", ", bare(SEQUENCE), bare(INTENT), bare(OPERATION), bare(LOGMARKER))
                            + ") VALUES ("
                            + String.join(", ", head(commit, intent, Ibmsnap.TRUNCATION, time)) + ")");
        }
    }

    /** Not every engine takes parameters among a query's columns. */
    private List<String> head(Sequence commit, Sequence intent, String operation, LocalDateTime time) {
        return List.of(
                control.literal(commit.bytes()),
                control.literal(intent.bytes()),
                "'" + operation + "'",
                "'" + Texts.print(time) + "'");
    }

    private void deleteAll(Connection connection, List<String> head) throws SQLException {
        TableKind.Ccd kind = (TableKind.Ccd) copy.destination().table().kind();
        int width = copy.destination().table().base().columns().size();
        Map<String, String> values = new LinkedHashMap<>();

        for (Written column : copy.columns()) {
            int data = column.index() - kind.firstData();
            if (data < 0) {
                values.put(column.name(), head.get(column.index()));
            } else if (data < width * (kind.beforeImages() ? 2 : 1)) {
                copy.at(List.of(kind.firstData() + data % width))
                        .forEach(held -> values.put(column.name(), held.name()));
            }
        }
        String live = " WHERE "
                + live(
                        kind.condensed(),
                        table -> "(" + table + "." + bare(SEQUENCE) + " < " + head.get(SEQUENCE) + " OR " + table + "."
                                + bare(SEQUENCE) + " = " + head.get(SEQUENCE) + " AND " + table + "." + bare(INTENT)
                                + " < " + head.get(INTENT) + ")");
        Sql.execute(
                connection,
                kind.condensed()
                        ? values.entrySet().stream()
                                .filter(value -> !value.getKey().equals(value.getValue()))
                                .map(value -> value.getKey() + " = " + value.getValue())
                                .collect(joining(", ", "UPDATE " + copy.name() + " SET ", live))
                        : "INSERT INTO " + copy.name() + " (" + String.join(", ", values.keySet()) + ") SELECT "
                                + String.join(", ", values.values()) + " FROM " + copy.name() + live);
    }
}

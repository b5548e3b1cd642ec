package millrace.mysql.target;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Column;
import millrace.api.data.ColumnType;
import millrace.api.data.Edit;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.mysql.catalog.Attribute;
import millrace.mysql.session.Failures;
import millrace.mysql.session.Server;
import millrace.mysql.session.Sight;
import millrace.mysql.snapshot.RowQuery;
import millrace.mysql.values.Form;
import millrace.mysql.values.MysqlType;
import millrace.mysql.values.TypeTable;
import millrace.sql.CopyReader;
import millrace.sql.Sql;
import millrace.sql.Succession;
import millrace.sql.match.Blueprint;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.HeldIndex;
import millrace.sql.match.HeldTable;
import millrace.sql.match.Match;
import millrace.sql.match.Naming;
import millrace.sql.match.Written;
import millrace.sql.plain.Bulk;
import millrace.sql.plain.Flavor;
import org.jspecify.annotations.Nullable;

/** The user's tables in MySQL and MariaDB. */
final class MysqlFlavor implements Flavor {
    static final String OWN_VARIABLE = "@millrace";

    private static final int LONGEST_NAME = 64;
    private static final int MOST_COLUMNS = 1_017;

    private final Server server;
    private final HeldTables tables;
    private volatile @Nullable Facts facts;

    private record Facts(Naming naming, boolean takesStreams, boolean stages) {}

    MysqlFlavor(Server server) {
        this.server = server;
        this.tables = new HeldTables();
    }

    /** See {@link HeldTables#allowWatchingTriggers}. */
    void allowWatchingTriggers() {
        tables.allowWatchingTriggers();
    }

    /** Takes the settings that last as long as the server runs. */
    void learn(Connection connection) throws SQLException {
        if (facts == null) {
            facts = Sql.one(
                    connection,
                    "SELECT database(), @@lower_case_table_names > 0, @@local_infile",
                    row -> new Facts(
                            new Naming(
                                    "`",
                                    "",
                                    row.getString(1),
                                    false,
                                    UnaryOperator.identity(),
                                    row.getBoolean(2) ? Naming::ignoringCase : UnaryOperator.identity(),
                                    Naming::ignoringCase,
                                    MysqlFlavor::objection,
                                    ""),
                            row.getBoolean(3),
                            MysqlBulk.mayStage(connection)));
        }
    }

    private static String objection(String name) {
        if (name.endsWith(" ") || name.chars().anyMatch(character -> Character.isSurrogate((char) character))) {
            return "ends in a space or has a character, such as an emoji, that the target takes in no name";
        }
        return name.length() > LONGEST_NAME
                ? "is longer than the " + LONGEST_NAME + " characters that the target takes"
                : "";
    }

    /** Texts get the one collation that tells every two apart. */
    String tableOptions() {
        return " ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE "
                + (server.isMariaDb() ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    }

    @Override
    public Naming naming() {
        return requireNonNull(facts).naming();
    }

    @Override
    public List<HeldTable> read(Connection connection, Predicate<TableName> wanted) throws SQLException {
        return tables.read(connection, naming().defaultSchema(), wanted);
    }

    @Override
    public Predicate<TableName> mayBeHidden(Connection connection, List<TableName> missing) {
        Set<String> names = Set.copyOf(Sight.perhapsHidden(
                connection, missing.stream().map(TableName::name).toList()));
        return table -> names.contains(table.name());
    }

    @Override
    public List<String> declare(Table table) {
        return new Declarations(table, server.isMariaDb(), true).all();
    }

    @Override
    public List<String> declareBare(Table table) {
        return new Declarations(table, server.isMariaDb(), false).all();
    }

    @Override
    public String retype(String column, String type, boolean notNull, boolean keepsRows) {
        return "MODIFY " + column + " " + type + (notNull ? " NOT NULL" : " NULL");
    }

    @Override
    public String allowNull(String column, String type) {
        return retype(column, type, false, true);
    }

    @Override
    public String place(@Nullable String after) {
        return after == null ? " FIRST" : " AFTER " + after;
    }

    @Override
    public String dropIndex(Copy copy, HeldIndex index) {
        return "ALTER TABLE " + copy.name() + " DROP INDEX " + Server.quote(index.name());
    }

    /** A BIT would take a quoted number for its characters, and an instant has no zone here. */
    @Override
    public @Nullable String filled(String type, ColumnType source, Edit.Fill fill) {
        Object value = fill.value() instanceof OffsetDateTime instant ? instant.toLocalDateTime() : fill.value();
        return type.startsWith("bit") ? null : Flavor.super.filled(type, source, new Edit.Fill(value, fill.text()));
    }

    @Override
    public CopyReader reader(Connection connection, Copy copy) {
        Table table = tables.asSource(copy);
        return (condition, rows) -> new RowQuery(table).scan(connection, condition, row -> {
            int cell = row.start();
            for (Column column : table.columns()) {
                rows.value(
                        row.length(cell) < 0
                                ? null
                                : column.type().read(row.bytes(), cell + Row.HEADER, row.length(cell)));
                cell = row.next(cell);
            }
            rows.endRow();
        });
    }

    @Override
    public Succession succession() {
        return new MysqlSuccession();
    }

    @Override
    public String collationFor(ColumnType type) {
        return Declarations.isOwn(type, server.isMariaDb()) ? type.collation() : "";
    }

    /** With its key, by which InnoDB stores the rows. */
    @Override
    public void create(Connection connection, Blueprint blueprint, List<String> types) throws SQLException {
        try {
            Sql.execute(connection, blueprint.createTable(types, true) + tableOptions());
        } catch (SQLException e) {
            if (e.getErrorCode() != Failures.ROW_TOO_LARGE) {
                throw e;
            }
            throw ReplicationException.stop(new Problem(
                    blueprint.mapping().table().name(),
                    "its columns together need more room than a row has at the target",
                    Match.NARROW));
        }
    }

    /** InnoDB's. */
    @Override
    public int mostColumns() {
        return MOST_COLUMNS;
    }

    @Override
    public Optional<String> index(Blueprint blueprint, Definition.Index index, List<Written> columns) {
        return Optional.of(Declarations.index(blueprint, index, columns));
    }

    /** A column that is declared as the source's holds all of its values, and takes its texts unconverted. */
    @Override
    public HeldColumn adapt(HeldColumn column, ColumnType source) {
        if (!(source instanceof MysqlType own) || !own.declaration().equals(column.declaration())) {
            return column;
        }
        Attribute attribute = own.column();
        if (attribute.typeName().equals("enum") && !attribute.labels().contains("")) {
            return column.taking(value -> value.equals("") ? NoLabel.VALUE : value, column.parameter(), false);
        }
        if (own.form() == Form.TEXT && !attribute.charset().startsWith("utf8")) {
            return column.taking(
                    bytes -> bytes,
                    "CONVERT(? USING " + attribute.charset() + ") COLLATE " + Server.quote(attribute.collation()),
                    true);
        }
        return column.taking(TypeTable::bindable, column.parameter(), false);
    }

    @Override
    public String exactly(String text) {
        return "CAST(CONVERT(" + text + " USING utf8mb4) AS BINARY)";
    }

    @Override
    public String oneRow(String table, String condition) {
        return condition + " LIMIT 1";
    }

    /** Only a lenient server stores an ENUM's empty value. The other values have been checked by then. */
    @Override
    public int[] run(PreparedStatement statement, List<@Nullable Object[]> runs) throws SQLException {
        if (runs.stream().noneMatch(NoLabel::isAmong)) {
            return Flavor.inOneBatch(this, statement, runs);
        }
        int[] counts = new int[runs.size()];
        for (int run = 0; run < counts.length; run++) {
            counts[run] = NoLabel.run(statement, runs.get(run));
        }
        return counts;
    }

    @Override
    public Optional<Bulk> bulk(Connection connection) {
        return Optional.of(new MysqlBulk(
                connection,
                server,
                requireNonNull(facts).takesStreams(),
                requireNonNull(facts).stages()));
    }
}

package millrace.postgres.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Census;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.target.Inspection;
import millrace.api.target.Mapping;
import millrace.api.target.Pace;
import millrace.postgres.catalog.Relation;
import millrace.postgres.define.Ddl;
import millrace.postgres.define.Partitions;
import millrace.postgres.define.PlainDefinition;
import millrace.postgres.define.PostgresDefinition;
import millrace.postgres.session.BoundedCensus;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.postgres.session.SqlStates;
import millrace.sql.BatchWriter;
import millrace.sql.CopyReader;
import millrace.sql.Dialect;
import millrace.sql.Sql;
import millrace.sql.Succession;
import millrace.sql.alter.Grammar;
import millrace.sql.match.Copy;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/** What the shared SQL target needs from PostgreSQL. */
public final class PostgresDialect implements Dialect, Dialect.Tables {
    private static final int LONGEST_NAME_BYTES = 63;

    private final Server server;
    private final Map<TableName, TargetTable> inspected = new ConcurrentHashMap<>();
    private volatile boolean mayLoop;
    private volatile boolean twoWay;

    public PostgresDialect(Server server) {
        this.server = server;
    }

    @Override
    public Connection connect() throws SQLException {
        Connection connection = server.connect();
        // The source has fired its triggers and checked its foreign keys, and their effects are in the log.
        Server.setIfAllowed(connection, "session_replication_role = replica");
        Sql.execute(
                connection,
                "SET synchronous_commit = off; SET default_transaction_read_only = off; SET work_mem = '16MB'; SET "
                        + Trigger.OWN_SETTING + " = 'on'");
        connection.setAutoCommit(false);
        return connection;
    }

    @Override
    public ReplicationException translate(SQLException failure, String doing) {
        ReplicationException worded = server.translate(failure, doing);
        // Other memory runs out under the same code, and only the hint names the setting.
        return worded.kind() == ReplicationException.Kind.TRANSIENT
                        && String.valueOf(worded.getMessage()).contains("max_locks_per_transaction")
                ? worded.crowded()
                : worded;
    }

    @Override
    public boolean isDuplicateKey(SQLException failure) {
        return SqlStates.UNIQUE_VIOLATION.equals(failure.getSQLState());
    }

    @Override
    public boolean isDisagreement(SQLException failure) {
        return isDuplicateKey(failure) || RowLoop.DISAGREEMENT.equals(failure.getSQLState());
    }

    @Override
    public boolean hasSavepoints() {
        return true;
    }

    @Override
    public void expectLocalWrites() {
        twoWay = true;
    }

    @Override
    public Pace pace() {
        return Pace.FREE;
    }

    @Override
    public Control control() {
        return new ControlSchema();
    }

    @Override
    public Tables tables() {
        return this;
    }

    @Override
    public Inspection inspect(Connection connection, List<Mapping> mappings) throws SQLException {
        Inspector inspector = new Inspector(connection, naming(), mappings, twoWay);
        mayLoop = inspector.mayLoop();
        return inspector.inspect(inspected);
    }

    @Override
    public @Nullable Copy find(Table table) {
        TargetTable found = inspected.get(table.name());
        return found == null ? null : found.copy();
    }

    @Override
    public List<String> otherWriters(Connection connection, Copy copy) throws SQLException {
        return OtherWriters.of(connection, relation(copy).oid());
    }

    @Override
    public Optional<Census> census(Connection connection, Copy copy) throws SQLException {
        return BoundedCensus.take(
                connection,
                relation(copy).rows(),
                copy.at(copy.destination().key()).stream()
                        .map(column -> column.column().name())
                        .toList());
    }

    @Override
    public boolean holdsRows(Connection connection, Copy copy) throws SQLException {
        return Sql.holds(
                connection, "SELECT EXISTS (SELECT FROM " + relation(copy).rows() + ")");
    }

    @Override
    public List<String> create(Connection connection, Mapping mapping, Definition definition) throws SQLException {
        String schema = Quote.name(server.defaultSchema());
        List<Ddl> objects = new ArrayList<>();
        objects.add(
                new Ddl("the schema " + schema, "current_schema() IS NOT NULL", "CREATE SCHEMA " + schema, true, null));
        PostgresDefinition statements = PlainDefinition.of(mapping, definition, naming());
        objects.addAll(statements.types());
        objects.addAll(statements.table());
        return Ddl.createAll(server, connection, objects);
    }

    @Override
    public List<String> index(Connection connection, Mapping mapping, Definition definition) throws SQLException {
        // The defaults make the sort for a large index spill to disk, and share out one so small that merging costs
        // more.
        Sql.execute(connection, """
                SELECT set_config(name, size, true)
                FROM (VALUES ('maintenance_work_mem', '128MB'), ('min_parallel_table_scan_size', '256MB')) wanted (name, size)
                WHERE pg_size_bytes(current_setting(name)) < pg_size_bytes(size)
                """);
        return Ddl.createAll(
                server,
                connection,
                PlainDefinition.of(mapping, definition, naming()).indexes());
    }

    @Override
    public BatchWriter writer(Connection connection) {
        return new PostgresWriter(
                connection,
                inspected.values().stream()
                        .collect(Collectors.toMap(table -> table.destination().table(), Function.identity())),
                mayLoop);
    }

    @Override
    public Grammar grammar() {
        return new PostgresGrammar(naming());
    }

    @Override
    public List<String> declare(Mapping mapping, Definition definition) {
        Map<String, String> own =
                PlainDefinition.of(mapping, definition, naming()).columns();
        return mapping.table().columns().stream()
                .map(column -> own.getOrDefault(column.name(), PlainDefinition.declare(column.type())))
                .toList();
    }

    @Override
    public List<String> prepareTypes(Connection connection, Definition definition, List<Edit> edits)
            throws SQLException {
        if (!(definition.own() instanceof PostgresDefinition own)) {
            return List.of();
        }
        List<Ddl> objects = new ArrayList<>();
        for (Edit edit : edits) {
            if (edit instanceof Edit.RenameLabel label) {
                objects.add(Ddl.renaming(label));
            }
        }
        // A copy that the user made may hold such values in another type.
        own.types().forEach(type -> objects.add(type.optional()));
        return Ddl.createAll(server, connection, objects);
    }

    @Override
    public void redefine(Connection connection, Copy copy, Definition definition, boolean keepRows)
            throws SQLException {
        if (definition.own() instanceof PostgresDefinition own
                && !copy.destination().mapping().reshapes()) {
            if (!keepRows) {
                Partitions.makeRoom(connection, relation(copy), own.partitions());
            }
            Ddl.createAll(server, connection, own.table());
            Partitions.confirm(connection, relation(copy), own.partitions());
        }
    }

    @Override
    public @Nullable CopyReader reader(Connection connection, Copy copy) {
        PostgresReader reader = new PostgresReader(connection, table(copy));
        return reader.isPossible() ? reader : null;
    }

    @Override
    public int delete(Connection connection, Copy copy, List<Object> key) throws SQLException {
        return new PostgresReader(connection, table(copy)).delete(key);
    }

    @Override
    public Succession succession() {
        return new PostgresSuccession(server);
    }

    @Override
    public void close() {
        server.close();
    }

    private Relation relation(Copy copy) {
        return table(copy).relation();
    }

    private TargetTable table(Copy copy) {
        return requireNonNull(inspected.get(copy.destination().table().name()));
    }

    private Naming naming() {
        UnaryOperator<String> same = UnaryOperator.identity();
        return new Naming(
                "\"",
                "",
                server.defaultSchema(),
                true,
                same,
                same,
                same,
                name -> name.getBytes(UTF_8).length > LONGEST_NAME_BYTES
                        ? "is longer than the " + LONGEST_NAME_BYTES + " bytes that PostgreSQL keeps"
                        : "",
                "");
    }
}

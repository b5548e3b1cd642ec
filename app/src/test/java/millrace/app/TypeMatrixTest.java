package millrace.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import millrace.api.data.ValueType.Kind;
import millrace.app.Samples.Sample;
import millrace.sandbox.MysqlServer;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import millrace.testkit.Product;
import millrace.testkit.TestDatabase;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends the edge values and random values of every type over every pair of engines, by load and by log, and in bulk and a
 * row at a time. Each end is read by its own SQL, and the two are compared here. {@code -Dseed} chooses other values.
 */
class TypeMatrixTest {
    private static final int ROWS = 40;
    static final List<String> TABLES = List.of("loaded", "logged", "keyless");

    @TempDir
    Path folder;

    static Stream<Arguments> routes() {
        return Stream.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.MYSQL, Engine.H2, Engine.DERBY)
                .flatMap(source -> Stream.of(Engine.values())
                        .filter(target -> Breadth.ALL_ROUTES || isUsual(source, target))
                        .map(target -> Arguments.of(source, target)))
                .filter(route -> Pattern.compile(System.getProperty("cases", ""))
                        .matcher(Arrays.toString(route.get()))
                        .find());
    }

    /** The generic source and dialect each meet PostgreSQL. */
    private static boolean isUsual(Engine source, Engine target) {
        List<Engine> route = List.of(source, target);
        return route.contains(Engine.POSTGRESQL) || !(route.contains(Engine.H2) || route.contains(Engine.DERBY));
    }

    @ParameterizedTest
    @MethodSource("routes")
    void everyValueArrivesExactly(Engine from, Engine to) throws SQLException {
        try (TestDatabase target = to.target()) {
            sendAll(from, target);
        }
    }

    /** As MySQL takes them, which cannot be had everywhere. */
    @Test
    void everyValueArrivesExactlyByLoadData() throws SQLException {
        try (MysqlServer server = Engine.MARIADB.start(Map.of("max_allowed_packet", "4M"))) {
            sendAll(Engine.POSTGRESQL, Engine.database(server));
            sendAll(Engine.MARIADB, Engine.database(server));
        }
    }

    private void sendAll(Engine from, TestDatabase target) throws SQLException {
        List<Sample> samples = Samples.of(from);
        boolean hasLog = from != Engine.H2 && from != Engine.DERBY;
        try (TestDatabase source = from.source();
                Product product = new Product(folder, source.address(), target.address())) {
            create(source, target, samples);
            must(product, source, target, "run", "--once");
            if (hasLog) {
                change(source, samples);
                assertThat(must(product, source, target, "run", "--once")).doesNotContain("Compensated");
            }
            for (String table : TABLES) {
                assertEqual(source, target, table, samples);
            }
            assertThat(must(product, source, target, "verify")).contains("3 of 3 tables equal");
        }
    }

    /** In a zone with gaps. Derby's server, which is in this JVM, would itself shift a time in one, so it meets a process. */
    private String must(Product product, TestDatabase source, TestDatabase target, String... command) {
        String[] arguments = Stream.concat(Stream.of(command), Stream.of(source.address(), target.address()))
                .toArray(String[]::new);
        if (source.engine() == Engine.DERBY || target.engine() == Engine.DERBY) {
            return product.must(arguments);
        }
        TimeZone own = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(Product.ZONE));
        try {
            return Runs.IN_PROCESS.awaitExit(folder, arguments, 0);
        } finally {
            TimeZone.setDefault(own);
        }
    }

    static void create(TestDatabase source, TestDatabase target, List<Sample> samples) {
        if (source.engine() == Engine.POSTGRESQL) {
            source.sql("CREATE TYPE mood AS ENUM ('so, so', 'glad'); CREATE TYPE pair AS (n int, s text);"
                    + " CREATE DOMAIN positive AS numeric(6,2); ALTER DATABASE " + source.name()
                    + " SET TimeZone = 'America/New_York'");
        }
        if (target.engine() == Engine.POSTGRESQL) {
            target.sql("ALTER DATABASE " + target.name() + " SET TimeZone = 'Asia/Tokyo'");
        }
        String columns = IntStream.range(0, samples.size())
                .mapToObj(place -> ", c" + place + " " + samples.get(place).type())
                .collect(joining());
        TABLES.forEach(table -> source.sql("CREATE TABLE " + table + " (id int"
                + (table.equals("keyless") ? "" : " PRIMARY KEY") + columns + ")"));
        if (source.engine() == Engine.POSTGRESQL) {
            source.sql("ALTER TABLE keyless REPLICA IDENTITY FULL");
        }
        Random random = new Random(Long.getLong("seed", 1));
        source.sql(IntStream.range(0, ROWS)
                .mapToObj(id -> "INSERT INTO loaded VALUES (" + id + row(samples, id, random) + ")")
                .collect(joining("; ")));
        source.sql("INSERT INTO keyless SELECT * FROM loaded");
    }

    private static String row(List<Sample> samples, int id, Random random) {
        return samples.stream()
                .map(sample -> ", "
                        + (id < sample.edges().size()
                                ? sample.edges().get(id)
                                : id == ROWS - 1 || random.nextInt(10) == 0
                                        ? "NULL"
                                        : sample.random().apply(random)))
                .collect(joining());
    }

    /** A changed key goes a row at a time, and a table with no key is searched by every value that it holds. */
    static void change(TestDatabase source, List<Sample> samples) {
        source.sql(
                "INSERT INTO logged SELECT * FROM loaded; UPDATE loaded SET id = id + 100 WHERE id < 12; UPDATE keyless SET id = id + 100");
        String shifted = IntStream.range(0, samples.size())
                .mapToObj(place ->
                        "c" + place + " = " + samples.get(place).edges().get(0))
                .collect(joining(", "));
        source.sql("UPDATE loaded SET " + shifted + " WHERE id BETWEEN 12 AND " + ROWS);
    }

    static void assertEqual(TestDatabase source, TestDatabase target, String table, List<Sample> samples)
            throws SQLException {
        boolean own = source.engine() == target.engine();
        try (Connection ours = inUtc(source);
                Connection theirs = inUtc(target)) {
            SoftAssertions all = new SoftAssertions();
            for (int place = 0; place < samples.size(); place++) {
                Sample sample = samples.get(place);
                String column = "c" + place;
                all.assertThat(values(
                                theirs,
                                target.engine(),
                                table,
                                own ? sample.read().formatted(column) : column,
                                sample.kind(),
                                source.engine()))
                        .as("%s in %s", sample.type(), table)
                        .isEqualTo(values(
                                ours,
                                source.engine(),
                                table,
                                sample.read().formatted(column),
                                sample.kind(),
                                source.engine()));
            }
            all.assertAll();
        }
    }

    private static Connection inUtc(TestDatabase database) throws SQLException {
        Connection connection = database.connect();
        try (Statement statement = connection.createStatement()) {
            switch (database.engine()) {
                case POSTGRESQL, DUCKDB -> statement.execute("SET TimeZone = 'UTC'");
                case MARIADB, MYSQL -> statement.execute("SET time_zone = '+00:00'");
                case SQLITE, H2, DERBY -> {}
            }
        }
        return connection;
    }

    private static List<String> values(
            Connection connection, Engine engine, String table, String value, Kind kind, Engine source)
            throws SQLException {
        // These two name in capitals what is not quoted.
        boolean capitals = source == Engine.H2 || source == Engine.DERBY;
        UnaryOperator<String> name = text -> !capitals
                ? text
                : engine == Engine.POSTGRESQL
                        ? '"' + text.toUpperCase(Locale.ROOT) + '"'
                        : text.toUpperCase(Locale.ROOT);
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT " + printable(engine, name.apply(value), kind)
                        + " FROM " + name.apply(table) + " ORDER BY " + name.apply("id"))) {
            while (rows.next()) {
                Object read = kind == Kind.BINARY
                        ? rows.getBytes(1)
                        : kind == Kind.FLOAT || kind == Kind.DOUBLE ? (Object) rows.getDouble(1) : rows.getString(1);
                values.add(rows.wasNull() ? "(null)" : canonical(read, kind));
            }
        }
        return values;
    }

    /** The engine prints it, so that no driver converts it. */
    private static String printable(Engine engine, String value, Kind kind) {
        return switch (kind) {
            case FLOAT, DOUBLE -> engine.isMysql() ? "CAST(" + value + " AS DOUBLE)" : value;
            case BINARY, TEXT, JSON, UUID, BOOLEAN -> value;
            case INTEGER, DECIMAL ->
                engine == Engine.DERBY
                        ? value
                        : "CAST(" + value + (engine.isMysql() ? " AS CHAR)" : " AS VARCHAR(200))");
            case DATE, TIME, DURATION, TIMESTAMP, INSTANT ->
                "CAST(" + value + (engine.isMysql() ? " AS CHAR)" : " AS VARCHAR(200))");
        };
    }

    private static String canonical(Object value, Kind kind) {
        return switch (kind) {
            case BOOLEAN -> String.valueOf(value.toString().matches("(?i)1|t|true"));
            case INTEGER, DECIMAL ->
                new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
            case FLOAT -> String.valueOf(((Double) value).floatValue());
            case BINARY -> HexFormat.of().formatHex((byte[]) value);
            case TIME, DURATION, TIMESTAMP, INSTANT ->
                value.toString().replaceFirst("\\+00(:00)?$", "").replaceFirst("\\.0*$|(?<=\\.\\d{1,9})0+$", "");
            case DOUBLE, TEXT, JSON, UUID, DATE -> value.toString();
        };
    }
}

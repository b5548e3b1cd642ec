package millrace.bench.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** H2 is the source here, since like PostgreSQL it pads a char(n). */
class TotalsTest {
    private static final String ROWS =
            "INSERT INTO items VALUES (1, '12345678901234567.80', 'ab', 'é '), (2, '0.20', NULL, NULL)";

    @TempDir
    Path folder;

    @Test
    void ignoresHowAnEngineHoldsValuesAndNames() throws SQLException {
        Connectable source = source();
        Connectable duckDb = create("duckdb:", "id bigint, price decimal(25, 4), code varchar, note varchar");
        assertThat(difference(source, duckDb)).isEmpty();
        assertThat(difference(source, sqlite())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE items SET id = 3 WHERE id = 2",
                "UPDATE items SET price = '12345678901234567.81' WHERE id = 1",
                "UPDATE items SET code = 'a' || code",
                "UPDATE items SET note = trim(note)",
                "INSERT INTO items (id) VALUES (0)"
            })
    void namesTheTableThatDiffers(String damage) throws SQLException {
        Connectable copy = sqlite();
        execute(copy, damage);
        assertThat(difference(source(), copy)).get().asString().startsWith("items has 2 rows");
    }

    private Connectable source() throws SQLException {
        return create("jdbc:h2:file:", "id int, price numeric(20, 2), code char(5), note varchar(9)");
    }

    private Connectable sqlite() throws SQLException {
        return create("sqlite:", "id integer, price text, code text, note text");
    }

    private Connectable create(String scheme, String columns) throws SQLException {
        String name = scheme.replace(":", "");
        Connectable database = Endpoint.embedded(name, scheme + folder.resolve(name), Optional.empty())
                .database();
        execute(database, "CREATE TABLE items (" + columns + ")");
        execute(database, ROWS);
        return database;
    }

    private static void execute(Connectable database, String sql) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static Optional<String> difference(Connectable source, Connectable copy) throws SQLException {
        Totals totals = Totals.over(source, List.of("items"));
        return totals.of(source).differenceFrom(totals.of(copy));
    }
}

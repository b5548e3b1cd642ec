package millrace.postgres.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import millrace.api.connector.Address;
import millrace.api.connector.Needs;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Irregular;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Truncation;
import millrace.api.source.Interest;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Relation;
import millrace.postgres.session.Server;
import millrace.postgres.source.PostgresSource;
import millrace.testkit.Postgres;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Decodes what a real server sent, and then the same with random damage. */
class PgoutputDecoderTest {
    private static final List<byte[]> MESSAGES = new ArrayList<>();
    private static Table table;
    private static Layout layout;

    @BeforeAll
    static void capture() throws SQLException {
        try (TestDatabase database = Postgres.NEWEST.source();
                Server server = new Server(Address.parse(database.address()), "source")) {
            database.sql("""
                    CREATE TABLE t (id int PRIMARY KEY, n numeric, at timestamptz, d date, u uuid, j jsonb, body text);
                    ALTER TABLE t ALTER body SET STORAGE EXTERNAL;
                    CREATE PUBLICATION p FOR TABLE t;
                    SELECT pg_create_logical_replication_slot(current_database(), 'pgoutput');
                    INSERT INTO t VALUES (1, -1.50, '1999-12-31 23:59:59.000001+00', 'infinity',
                      '00000000-0000-0001-0000-000000000002', '{"a": 1}', repeat('x', 3000));
                    UPDATE t SET id = 2, j = NULL;
                    DELETE FROM t;
                    TRUNCATE t
                    """);
            String query =
                    "SELECT encode(data, 'hex') FROM pg_logical_slot_get_binary_changes(current_database(), NULL, NULL,"
                            + " 'proto_version', '1', 'publication_names', 'p', 'binary', 'true')";
            database.sql(query).forEach(hex -> MESSAGES.add(HexFormat.of().parseHex(hex)));
            table = new PostgresSource(server, Needs.ofMirror(true))
                    .survey((name, inDefaultSchema) -> true, null)
                    .tables()
                    .get(0);
            Catalog catalog = new Catalog(server.connect(), "", Relation::isTable);
            Relation relation = catalog.chosen().get(0);
            // With nothing that it has seen, it asks the catalog nothing more.
            layout = new Layout(
                    relation, List.of(relation), true, Map.of(relation.oid(), catalog.slots(relation)), null);
        }
    }

    @Test
    void tellsValuesNullsAndAbsentCellsApart() {
        List<Event> events = decode(MESSAGES).stream()
                .filter(event -> !(event instanceof Commit))
                .toList();
        Row inserted = ((RowChange) events.get(0)).newRow();
        assertThat(IntStream.range(0, 6).mapToObj(column -> table.value(inserted, column)))
                .containsExactly(
                        1,
                        new BigDecimal("-1.50"),
                        OffsetDateTime.parse("1999-12-31T23:59:59.000001Z"),
                        new Irregular("infinity"),
                        new UUID(1, 2),
                        "{\"a\": 1}");
        RowChange moved = (RowChange) events.get(1);
        assertThat(table.describe(moved.identity(), table.key())).isEqualTo("(id)=(1)");
        assertThat(moved.before().length(moved.before().cell(1))).isEqualTo(Row.ABSENT);
        assertThat(moved.after().length(moved.after().cell(5))).isEqualTo(Row.NULL);
        assertThat(moved.after().length(moved.after().cell(6))).isEqualTo(Row.ABSENT);
        assertThat(((RowChange) events.get(0)).isKnownWhole()).isEqualTo(!inserted.hasAbsentCell());
        assertThat(moved.isKnownWhole()).isFalse();
        assertThat(((RowChange) events.get(2)).operation()).isEqualTo(Operation.DELETE);
        assertThat(events.get(3)).isInstanceOf(Truncation.class);
    }

    @Test
    void damageGivesWellFormedRowsOrAClearStop() {
        Random random = new Random(1);
        int stops = 0;
        for (int round = 0; round < 50_000; round++) {
            List<byte[]> damaged = new ArrayList<>(MESSAGES);
            int victim = random.nextInt(damaged.size());
            byte[] original = damaged.get(victim);
            byte[] message = Arrays.copyOf(
                    original, random.nextInt(4) == 0 ? random.nextInt(original.length + 4) : original.length);
            for (int flips = random.nextInt(3); flips > 0 && message.length > 0; flips--) {
                message[random.nextInt(Math.min(message.length, 130))] = (byte) random.nextInt();
            }
            damaged.set(victim, message);
            try {
                for (Event event : decode(damaged)) {
                    if (event instanceof RowChange change) {
                        assertThat(change.identity().cell(table.columns().size()))
                                .isEqualTo(change.identity().end());
                        assertThat(change.isKnownWhole() && change.newRow().hasAbsentCell())
                                .isFalse();
                    }
                }
            } catch (ReplicationException e) {
                assertThat(e.kind()).isIn(ReplicationException.Kind.FATAL, ReplicationException.Kind.STALE);
                stops++;
            }
        }
        assertThat(stops).isBetween(5_000, 45_000);
    }

    private static List<Event> decode(List<byte[]> messages) {
        PgoutputDecoder decoder = new PgoutputDecoder(
                new Relations(Map.of(table, new Interest(new Lsn(0))), unused -> layout, new LiveCatalog(null)),
                SameHistory.ofNewSlot(new Lsn(0)));
        return messages.stream()
                .map(message -> decoder.decode(message, 0))
                .filter(Objects::nonNull)
                .toList();
    }
}

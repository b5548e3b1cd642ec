package millrace.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import millrace.api.connector.Address;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Source;
import millrace.mysql.session.Server;
import millrace.mysql.source.MysqlSource;
import millrace.mysql.values.CodePage;
import millrace.testkit.Engine;
import millrace.testkit.TestDatabase;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Takes a real server's events, and then damages them or puts them in the orders that a server seldom does. */
class DecoderTest {
    private static final List<byte[]> EVENTS = new ArrayList<>();
    private static BinlogPosition start;
    private static BinlogPosition end;
    private static Table table;

    @BeforeAll
    static void record() {
        TestDatabase database = Engine.MARIADB.source();
        database.sql(
                "CREATE TABLE t (id int PRIMARY KEY, d decimal(20,5), t time(3), at datetime(6), e enum('a'), s set('p', 'q'), b blob COMPRESSED, c char(99))");
        Server server = new Server(Address.parse(database.address()), "source");
        try (Source source = new MysqlSource(server, true)) {
            table = source.survey((name, inDefaultSchema) -> true, null)
                    .tables()
                    .get(0);
            Log log = source.log("test");
            start = BinlogPosition.parse(log.open(List.of(table), null).position());
            database.sql("""
                    INSERT INTO t VALUES (1, -1.5, '-1:00:00.5', now(6), 'a', 'p,q', repeat('x', 999), 'é');
                    FLUSH BINARY LOGS;
                    XA START 'x'; UPDATE t SET id = 2; XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x';
                    TRUNCATE t
                    """);
            end = (BinlogPosition) log.end();
            try (Dump dump = Dump.from(server, start, true)) {
                for (byte[] event = dump.next(); Events.type(event) != Events.HEARTBEAT; event = dump.next()) {
                    EVENTS.add(event);
                }
            }
        }
    }

    @Test
    void aHeartbeatBetweenTwoFilesMovesNoPosition() {
        List<byte[]> events = new ArrayList<>();
        for (byte[] event : EVENTS) {
            events.add(event);
            if (Events.type(event) == Events.ROTATE && Events.end(event) != 0) {
                byte[] heartbeat = event.clone();
                heartbeat[4] = Events.HEARTBEAT;
                events.add(heartbeat);
            }
        }
        assertThat(events).hasSize(EVENTS.size() + 1);
        assertThat(decode(events))
                .filteredOn(Commit.class::isInstance)
                .isEqualTo(
                        decode(EVENTS).stream().filter(Commit.class::isInstance).toList());
    }

    @Test
    void eachPositionIsStoredWholeAndAPreparedTransactionIsReadAgain() {
        List<BinlogPosition> positions = decode(EVENTS).stream()
                .filter(Commit.class::isInstance)
                .map(commit -> (BinlogPosition) ((Commit) commit).position())
                .toList();
        assertThat(positions)
                .allSatisfy(position ->
                        assertThat(BinlogPosition.parse(position.toString())).isEqualTo(position));
        assertThat(positions).filteredOn(position -> position.restart() != null).hasSize(1);
    }

    @Test
    void anEventOfAnUnknownTypeStopsTheRun() {
        byte[] unknown = EVENTS.get(EVENTS.size() - 1).clone();
        unknown[4] = 99;
        List<byte[]> events = new ArrayList<>(EVENTS);
        events.set(events.size() - 1, unknown);
        assertThatThrownBy(() -> decode(events)).hasMessageContaining("an event of the type 99");
    }

    @Test
    void damageGivesEventsOrAClearStop() {
        Random random = new Random(11);
        int stopped = 0;
        for (int round = 0; round < 20_000; round++) {
            List<byte[]> events = new ArrayList<>(EVENTS);
            int place = random.nextInt(events.size());
            byte[] event = events.get(place);
            byte[] damaged = Arrays.copyOf(
                    event,
                    random.nextInt(4) == 0 ? random.nextInt(Events.HEADER_BYTES, event.length + 1) : event.length);
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
            events.set(place, damaged);
            try {
                assertThat(decode(events)).hasSizeLessThan(100);
            } catch (ReplicationException e) {
                if (e.kind() == ReplicationException.Kind.FATAL) {
                    assertThat(e).hasMessageContaining("Remedy");
                } else {
                    assertThat(e.table()).isEqualTo(table.name());
                }
                stopped++;
            }
        }
        assertThat(stopped).isBetween(1_000, 19_000);
    }

    private static List<Event> decode(List<byte[]> events) {
        Unlogged nothing = new Unlogged() {
            @Override
            public Row defaultOf(Table of, int column) {
                return new Row(new byte[] {-1, -1, -1, -1}, 0, Row.HEADER);
            }

            @Override
            public Row fetch(Table of, Row identity) {
                return null;
            }
        };
        List<Event> decoded = new ArrayList<>();
        try (Decoder decoder = new Decoder(
                start,
                Map.of(table, new Interest(start)),
                new BinlogStream.Context(end, false, nothing, number -> CodePage.UTF8))) {
            for (byte[] event : events) {
                decoder.take(event);
                for (Event next = decoder.poll(); next != null; next = decoder.poll()) {
                    decoded.add(next);
                }
            }
        }
        return decoded;
    }
}

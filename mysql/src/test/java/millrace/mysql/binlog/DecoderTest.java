package millrace.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.Deflater;
import millrace.api.connector.Address;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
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
    private static final int ROUNDS = Integer.getInteger("rounds", 10_000);
    private static final List<byte[]> EVENTS = new ArrayList<>();
    private static BinlogPosition start;
    private static BinlogPosition end;
    private static Table table;

    @BeforeAll
    static void record() {
        TestDatabase database = Engine.MARIADB.source();
        database.sql(
                "CREATE TABLE t (id int PRIMARY KEY, d decimal(20,5), t time(3), at datetime(6), e enum('a'), s set('p', 'q'), b blob COMPRESSED, c char(99),"
                        + " f float, g double, n bit(9), y year, day date, ts timestamp(2) NULL, v varchar(300), u uuid, big bigint unsigned)");
        Server server = new Server(Address.parse(database.address()), "source");
        try (Source source = new MysqlSource(server, true)) {
            table = source.survey((name, inDefaultSchema) -> true, null)
                    .tables()
                    .get(0);
            Log log = source.log("test");
            start = BinlogPosition.parse(log.open(List.of(table), null).position());
            database.sql("""
                    INSERT INTO t VALUES (1, -1.5, '-1:00:00.5', now(6), 'a', 'p,q', repeat('x', 999), 'é',
                      1.5, 2.5, 300, 2020, '2020-02-29', now(2), 'v', uuid(), 7);
                    FLUSH BINARY LOGS;
                    XA START 'x'; UPDATE t SET id = 2; XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x';
                    CREATE TABLE plain (n int) ENGINE = MyISAM;
                    BEGIN; UPDATE t SET id = 3; SAVEPOINT p; INSERT INTO plain VALUES (1); DELETE FROM t; ROLLBACK TO p; COMMIT;
                    SET binlog_row_image = MINIMAL; INSERT INTO t (id) VALUES (4); REPLACE t SET id = 4; DELETE FROM t WHERE id = 3;
                    TRUNCATE t
                    """);
            end = (BinlogPosition) log.end();
            try (Dump dump = Dump.from(server, start, true, true)) {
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
    void compressedEventsGiveTheSameChanges() {
        assertThat(values(decode(EVENTS.stream().map(DecoderTest::compressed).toList())))
                .isEqualTo(values(decode(EVENTS)))
                .isNotEmpty();
    }

    @Test
    void withNoGtidsALaterFileIsLaterWhateverItsTime() {
        BinlogPosition earlier = BinlogPosition.parse("binlog.000001:900 server=a begun=50");
        BinlogPosition later = BinlogPosition.parse("binlog.000002:4 server=a begun=20");
        assertThat(later.covers(earlier)).isTrue();
        assertThat(earlier.covers(later)).isFalse();
    }

    @Test
    void damageGivesEventsOrAClearStop() {
        Random random = new Random(11);
        List<byte[]> compressed = EVENTS.stream().map(DecoderTest::compressed).toList();
        int stopped = 0;
        for (int round = 0; round < ROUNDS; round++) {
            List<byte[]> events = new ArrayList<>(round % 4 == 0 ? compressed : EVENTS);
            for (int harms = random.nextInt(1, 3); harms > 0; harms--) {
                harm(events, random);
            }
            try {
                assertThat(values(decode(events))).hasSizeLessThan(10_000);
            } catch (ReplicationException e) {
                if (e.kind() == ReplicationException.Kind.FATAL) {
                    assertThat(e).hasMessageContaining("Remedy");
                } else {
                    assertThat(e.table()).isEqualTo(table.name());
                }
                stopped++;
            }
        }
        assertThat(stopped).isBetween(ROUNDS / 20, ROUNDS * 19 / 20);
    }

    private static void harm(List<byte[]> events, Random random) {
        int place = random.nextInt(events.size());
        byte[] damaged = Damage.of(events.get(place), Events.HEADER_BYTES, random);
        switch (random.nextInt(12)) {
            case 0 -> events.remove(place);
            case 1 -> events.add(random.nextInt(events.size()), events.get(place));
            case 2 ->
                events.set(place, asType(events.get(place), random.nextInt(44) + (random.nextBoolean() ? 0 : 160)));
            case 3 -> events.set(place, inPayload(damaged));
            default -> events.set(place, damaged);
        }
    }

    private static byte[] asType(byte[] event, int type) {
        byte[] other = event.clone();
        other[4] = (byte) type;
        return other;
    }

    /** Inserts as MariaDB compresses them, and a table's description or other rows as MySQL does. */
    private static byte[] compressed(byte[] event) {
        int type = Events.type(event);
        if (Events.operation(type) != Operation.INSERT) {
            byte[] inner = event.clone();
            ByteBuffer.wrap(inner).order(ByteOrder.LITTLE_ENDIAN).putInt(Events.LENGTH_AT, inner.length);
            return type == Events.TABLE_MAP || Events.operation(type) != null ? inPayload(inner) : event;
        }
        int columnsAt = Events.HEADER_BYTES + 8;
        int rowsAt = columnsAt + 1 + Cursor.bitmapBytes(event[columnsAt]);
        Deflater deflater = new Deflater();
        deflater.setInput(event, rowsAt, event.length - rowsAt);
        deflater.finish();
        ByteBuffer out = ByteBuffer.allocate(event.length + 64)
                .put(asType(event, 166), 0, rowsAt)
                .put((byte) 0x84)
                .putInt(event.length - rowsAt);
        deflater.deflate(out);
        deflater.end();
        return Arrays.copyOf(out.array(), out.position());
    }

    private static byte[] inPayload(byte[] inner) {
        byte[] packed = Zstd.compress(inner);
        return ByteBuffer.allocate(Events.HEADER_BYTES + 1 + packed.length)
                .put(asType(inner, Events.PAYLOAD), 0, Events.HEADER_BYTES)
                .put((byte) 0)
                .put(packed)
                .array();
    }

    /** Reading a cell is the last step of decoding it. */
    private static List<Object> values(List<Event> events) {
        List<Object> values = new ArrayList<>();
        for (Event event : events) {
            if (event instanceof RowChange change && change.after() != null) {
                for (int column = 0; column < table.columns().size(); column++) {
                    Row row = change.after();
                    values.add(row.length(row.cell(column)) < 0 ? null : table.value(row, column));
                }
            }
        }
        return values.stream()
                .map(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value)
                .toList();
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

package millrace.kafka.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.kafka.Marks;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Makes the records of each change. A value that its field cannot hold is refused. One thread at a time uses it. */
public final class Envelopes {
    private static final Header HAS_UNSENT = new RecordHeader(Marks.HAS_UNSENT, "true".getBytes(UTF_8));
    private static final SerializableString BEFORE = new SerializedString("{\"before\":");
    private static final SerializableString AFTER = new SerializedString(",\"after\":");

    private final Json json = new Json();
    private final Trailer trailer = new Trailer();
    private long stamp;
    private int unfitValues;

    /** Each record's {@code ts_ns} is greater than the one before, whatever the clock does, so that it orders them across partitions. */
    public Envelopes(long lastStamp) {
        stamp = lastStamp;
    }

    public long lastStamp() {
        return stamp;
    }

    public Message loaded(Layout layout, Row row) {
        return message(layout, key(layout, row), 'r', null, row, Transaction.NONE, List.of());
    }

    public Message truncated(Layout layout, Transaction transaction) {
        return message(layout, null, 't', null, null, transaction, List.of());
    }

    /** A cell that is absent from the new row is one that the source no longer has either. */
    public void changed(
            Layout layout, @Nullable Row before, @Nullable Row after, Transaction transaction, Consumer<Message> out) {
        if (after == null) {
            deleted(layout, requireNonNull(before), transaction, List.of(), out);
        } else if (before == null || before.sameIn(layout.ascendingKey, after)) {
            out.accept(message(layout, key(layout, after), 'u', before, after, transaction, List.of()));
        } else {
            deleted(layout, before, transaction, keyHeader(Marks.NEW_KEY, layout, after), out);
            out.accept(message(
                    layout,
                    key(layout, after),
                    'c',
                    null,
                    after,
                    transaction,
                    keyHeader(Marks.OLD_KEY, layout, before)));
        }
    }

    public Message inserted(Layout layout, Row row, Transaction transaction) {
        return message(layout, key(layout, row), 'c', null, row, transaction, List.of());
    }

    static String describe(Layout layout, Row row) {
        return layout.key.isEmpty() ? "a row" : "the row " + layout.table.describe(row, layout.key);
    }

    private void deleted(Layout layout, Row row, Transaction transaction, List<Header> headers, Consumer<Message> out) {
        byte[] key = key(layout, row);
        out.accept(message(layout, key, 'd', row, null, transaction, headers));
        if (key != null) {
            out.accept(new Message(layout, key, null, headers, System.currentTimeMillis(), row, 0));
        }
    }

    private Message message(
            Layout layout,
            byte @Nullable [] key,
            char op,
            @Nullable Row before,
            @Nullable Row after,
            Transaction transaction,
            List<Header> headers) {
        long now = System.currentTimeMillis();
        stamp = Math.max(stamp + 1, now * 1_000_000);
        unfitValues = 0;
        byte[] value = json.write(
                out -> {
                    out.writeRaw(BEFORE);
                    writeRow(out, layout, before, false);
                    out.writeRaw(AFTER);
                    writeRow(out, layout, after, true);
                },
                end -> trailer.write(end, layout, op, transaction, stamp));
        List<Header> all = after == null || !after.hasAbsentCell()
                ? headers
                : Stream.concat(headers.stream(), Stream.of(HAS_UNSENT)).toList();
        return new Message(layout, key, value, all, now, after != null ? after : before, unfitValues);
    }

    private byte @Nullable [] key(Layout layout, Row row) {
        return layout.key.isEmpty() ? null : json.write(out -> writeKey(out, layout, row), end -> end.writeByte('}'));
    }

    private List<Header> keyHeader(String name, Layout layout, Row row) {
        return List.of(new RecordHeader(name, json.write(out -> writeKey(out, layout, row))));
    }

    private void writeKey(JsonGenerator out, Layout layout, Row row) throws IOException {
        out.writeStartObject();
        for (int column : layout.key) {
            int cell = row.cell(column);
            if (row.length(cell) == Row.ABSENT) {
                throw ReplicationException.stop(Problem.leftOut(layout.table, column));
            }
            writeCell(out, layout, column, row, cell);
        }
        out.writeEndObject();
    }

    /** An old row goes without the cells that the log left out. */
    private void writeRow(JsonGenerator out, Layout layout, @Nullable Row row, boolean isNew) throws IOException {
        if (row == null) {
            out.writeNull();
            return;
        }
        out.writeStartObject();
        for (int column = 0, cell = row.start(); cell < row.end(); column++, cell = row.next(cell)) {
            if (row.length(cell) != Row.ABSENT) {
                writeCell(out, layout, column, row, cell);
            } else if (isNew) {
                writeUnavailable(out, layout, layout.fields.get(column));
            }
        }
        out.writeEndObject();
    }

    private void writeCell(JsonGenerator out, Layout layout, int column, Row row, int cell) throws IOException {
        Field field = layout.fields.get(column);
        out.writeFieldName(field.name());
        boolean isNull = row.length(cell) == Row.NULL;
        Object held = isNull ? null : field.hold(row, cell);
        if (held != null) {
            field.type().writer().write(out, held);
        } else if (isNull || field.nullsUnfit()) {
            unfitValues += isNull ? 0 : 1;
            out.writeNull();
        } else {
            throw unfit(layout, column, row);
        }
    }

    private static void writeUnavailable(JsonGenerator out, Layout layout, Field field) throws IOException {
        Object unavailable = field.type().unavailable();
        if (unavailable == null) {
            throw ReplicationException.stale(
                    layout.table.name(),
                    "the log left out a value of " + field.column().name() + ", and the source no longer has its row");
        }
        out.writeFieldName(field.name());
        field.type().writer().write(out, unavailable);
    }

    private static ReplicationException unfit(Layout layout, int column, Row row) {
        String name = layout.table.columns().get(column).name();
        Problem problem = new Problem(
                layout.table.name(),
                "in " + describe(layout, row) + ", the column " + name + " holds "
                        + Table.show(layout.table.value(row, column))
                        + ", which its type in Debezium's envelope cannot hold",
                "send it as text, by `types: {" + name + ": text}` for this table, or set `unfit-values: set-null`");
        return new ReplicationException(ReplicationException.Kind.REJECTED, problem.toString(), null);
    }
}

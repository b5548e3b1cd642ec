package millrace.kafka.source;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import millrace.api.data.Bytes;
import millrace.api.data.Irregular;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.Slabs;
import millrace.kafka.source.Shape.Member;
import millrace.kafka.source.envelope.Envelope;
import millrace.kafka.source.envelope.Layout;
import millrace.kafka.source.envelope.Unreadable;
import millrace.sql.values.Holder;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/** Makes a table's rows from the values of one layout, which may be older than the table's shape. */
final class Fitting {
    private static final int MISSING = -1;
    private static final Pattern PADDED = Pattern.compile("postgresql:character\\(\\d+\\)");

    private final List<Member> members;
    private final boolean[] inKey;

    /** For each column, its field. */
    private final int[] fields;

    /** For each column whose field has another type. */
    private final @Nullable Holder[] conversions;

    private final boolean[] padded;
    private final Bytes cells = new Bytes(256);
    private final Slabs slabs;

    /** @param inUse the former names that hold for its records */
    Fitting(Shape shape, Layout layout, FormerNames inUse, Slabs slabs) {
        this.slabs = slabs;
        members = shape.members();
        List<String> ids =
                layout.names().stream().map(name -> shape.idOf(name, inUse)).toList();
        fields = members.stream().mapToInt(member -> ids.indexOf(member.id())).toArray();
        inKey = new boolean[fields.length];
        conversions = new Holder[fields.length];
        padded = new boolean[fields.length];
        for (int column = 0; column < fields.length; column++) {
            Portable type = members.get(column).type();
            padded[column] = PADDED.matcher(type.standardDeclaration()).matches();
            inKey[column] = shape.key().contains(members.get(column).name());
            if (fields[column] != MISSING
                    && !layout.fields().get(fields[column]).type().equals(type)) {
                conversions[column] = Holder.ofCell(type.portable());
            }
        }
        if (IntStream.range(0, fields.length).anyMatch(column -> inKey[column] && fields[column] == MISSING)) {
            throw new Unreadable("it lacks a column of the table's key", Translation.START_ANEW);
        }
    }

    Row whole(@Nullable Object[] values) {
        return row(values, false);
    }

    /** All other cells are absent. */
    Row key(@Nullable Object[] values) {
        return row(values, true);
    }

    private Row row(@Nullable Object[] values, boolean keyOnly) {
        cells.clear();
        for (int column = 0; column < fields.length; column++) {
            Object value = fields[column] == MISSING ? members.get(column).fill() : values[fields[column]];
            if (value instanceof Envelope.Unsent && inKey[column]) {
                throw Unreadable.malformed("its key holds the marker of an unsent value");
            } else if (value instanceof Envelope.Unsent || (keyOnly && !inKey[column])) {
                cells.writeInt(Row.ABSENT);
            } else {
                Portable.write(cells, value == null ? null : converted(value, column));
            }
        }
        return slabs.take(cells);
    }

    private Object converted(Object value, int column) {
        Holder conversion = conversions[column];
        Object held = conversion == null || value instanceof Irregular ? value : conversion.hold(value);
        if (held == null) {
            throw new Unreadable(
                    "it is older than the type of the column "
                            + members.get(column).name() + ", which cannot hold its value",
                    Translation.START_ANEW);
        }
        return padded[column] && held instanceof String text ? Texts.unpadded(text) : held;
    }
}

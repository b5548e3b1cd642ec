package millrace.engine.kind;

import java.util.Optional;
import java.util.stream.IntStream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Cascade;
import millrace.api.data.Column;
import millrace.api.data.Reference;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * A cascade in its child's terms: rows of that table, which have values only in the foreign key.
 *
 * @param from what the rows that it reaches hold there
 * @param to what they get, or null if they are deleted
 */
record ForeignKeyRows(Row from, @Nullable Row to) {
    /** Empty if no child can have had the parent's values. */
    static Optional<ForeignKeyRows> of(Cascade cascade, Table child) {
        RowChange cause = cascade.cause();
        boolean setsNull = cascade.reference().on(cause.operation()) == Reference.Action.SET_NULL;
        Row after = cause.after();
        if (cascade.reference().parentColumns().stream()
                        .anyMatch(column -> cause.table().value(cause.identity(), column) == null)
                || !fits(cascade, child, cause.identity())
                // The source would have refused to give a child such a value.
                || (after != null && !setsNull && !fits(cascade, child, after))) {
            return Optional.empty();
        }
        return Optional.of(new ForeignKeyRows(
                image(cascade, child, cause.identity()),
                after == null && !setsNull ? null : image(cascade, child, setsNull ? null : after)));
    }

    /** The two columns of a pair may differ in their lengths. */
    private static boolean fits(Cascade cascade, Table child, Row parent) {
        Reference reference = cascade.reference();
        return IntStream.range(0, reference.columns().size()).allMatch(place -> {
            Object value = cascade.cause()
                    .table()
                    .value(parent, reference.parentColumns().get(place));
            long length = value instanceof String text
                    ? text.codePointCount(0, text.length())
                    : value instanceof byte[] bytes ? bytes.length : 0;
            return !child.columns()
                    .get(reference.columns().get(place))
                    .type()
                    .portable()
                    .isWithin(length - 1);
        });
    }

    private static Row image(Cascade cascade, Table child, @Nullable Row parent) {
        Reference reference = cascade.reference();
        Bytes cells = new Bytes(64);
        for (int column = 0; column < child.columns().size(); column++) {
            int place = reference.columns().indexOf(column);
            if (place < 0 || parent == null) {
                cells.writeInt(Row.NULL);
                continue;
            }
            int index = reference.parentColumns().get(place);
            confirmAlike(
                    child,
                    child.columns().get(column),
                    cascade.cause().table().columns().get(index));
            cells.writeCell(parent, parent.cell(index));
        }
        return cells.asRow();
    }

    /** The parent's cell is taken for one of the child's. */
    private static void confirmAlike(Table child, Column own, Column parents) {
        ValueType type = own.type().portable();
        ValueType other = parents.type().portable();
        if (type.kind() != other.kind() || (type.kind() == ValueType.Kind.INTEGER && type.size() != other.size())) {
            throw ReplicationException.stop(new Problem(
                    child.name(),
                    "a stage cannot carry a cascade from " + parents.type().declaration() + " into its column "
                            + own.name() + ", which is " + own.type().declaration(),
                    "give the two columns one type, then " + Problem.RELOAD));
        }
    }
}

package millrace.engine.kind;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Operation;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.Sequence;
import millrace.api.data.Slabs;
import millrace.api.data.TableKind;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one CD or CCD. One thread uses it. */
final class HistoryRows {
    private final TableKind.History kind;
    private final List<Column> data;
    private final Bytes cells = new Bytes(256);
    private final Slabs slabs = new Slabs();

    /** What a row says beside its images. {@code logged} is the new row as the log had it. */
    record Head(
            Stamp stamp,
            long intent,
            Operation operation,
            @Nullable Row logged,
            boolean moved) {}

    HistoryRows(TableKind.History kind, List<Column> data) {
        this.kind = kind;
        this.data = data;
    }

    Row of(Head head, Row image, @Nullable Row before) {
        return of(head, letterOf(head.operation()), image, before, unsent(head.logged(), before));
    }

    /** The image has values only in the foreign key. */
    Row ofCascade(Head head, Row image, List<Integer> foreignKey) {
        return of(
                head,
                Ibmsnap.CASCADE,
                image,
                null,
                list(foreignKey.stream().map(data::get).map(Column::name)));
    }

    private Row of(Head head, String letter, Row image, @Nullable Row before, @Nullable String listed) {
        Sequence commit = head.stamp().commit;
        Portable.write(cells, commit);
        Portable.write(cells, new Sequence(commit.high(), commit.low() + head.intent()));
        Portable.write(cells, letter);
        if (kind instanceof TableKind.Ccd) {
            Portable.write(cells, head.stamp().time());
        }
        // A condensed row keeps what an update leaves out.
        writeImage(image, kind.isCondensed() && head.operation() == Operation.UPDATE);
        if (kind.beforeImages() && before != null) {
            writeImage(before, false);
        } else if (kind.beforeImages()) {
            data.forEach(column -> cells.writeInt(Row.NULL));
        }
        if (!kind.isCondensed()) {
            Portable.write(cells, listed);
            Portable.write(cells, head.moved() ? "Y" : null);
        }
        return slabs.take(cells);
    }

    private static String letterOf(Operation operation) {
        return switch (operation) {
            case INSERT -> "I";
            case UPDATE -> "U";
            case DELETE -> "D";
        };
    }

    private void writeImage(Row image, boolean keepsAbsent) {
        if (keepsAbsent || !image.hasAbsentCell()) {
            cells.write(image.bytes(), image.start(), image.size());
            return;
        }
        for (int cell = image.start(); cell < image.end(); cell = image.next(cell)) {
            if (image.length(cell) == Row.ABSENT) {
                cells.writeInt(Row.NULL);
            } else {
                cells.writeCell(image, cell);
            }
        }
    }

    /** Null if the log left out no before-image, and no new value that the target does not compute. */
    @Nullable
    String unsent(@Nullable Row logged, @Nullable Row before) {
        boolean lacksOld = kind.beforeImages() && before != null && before.hasAbsentCell();
        if (!lacksOld && (logged == null || !logged.hasAbsentCell())) {
            return null;
        }
        return list(Stream.concat(
                absentIn(logged).filter(column -> !column.generated()).map(Column::name),
                absentIn(lacksOld ? before : null).map(column -> Ibmsnap.BEFORE_IMAGE + column.name())));
    }

    private Stream<Column> absentIn(@Nullable Row row) {
        return row == null ? Stream.empty() : row.marked(Row.ABSENT).stream().mapToObj(data::get);
    }

    private static @Nullable String list(Stream<String> columns) {
        String names = columns.map(Ibmsnap::listed).collect(joining());
        return names.isEmpty() ? null : "," + names;
    }
}

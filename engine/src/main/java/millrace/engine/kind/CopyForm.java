package millrace.engine.kind;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import millrace.api.data.Bytes;
import millrace.api.data.Column;
import millrace.api.data.Edit;
import millrace.api.data.Event;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Micros;
import millrace.api.data.Portable;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Slabs;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Source;
import org.jspecify.annotations.Nullable;

/** A second copy of a table, or a point-in-time table, which has one more column. */
final class CopyForm extends Form {
    private final Table table;
    private final boolean stamped;
    private final Bytes cells = new Bytes(256);
    private final Slabs slabs = new Slabs();

    CopyForm(TableName name, Table base, TableKind kind, String shape) {
        super(kind, base);
        this.stamped = kind.equals(TableKind.Plain.POINT_IN_TIME);
        List<Column> columns = new ArrayList<>(base.columns());
        if (stamped) {
            columns.add(Ibmsnap.LOGMARKER);
        }
        this.table = new Table(
                        name,
                        base.inDefaultSchema(),
                        columns,
                        base.keyInOrder(),
                        base.fullBeforeImages(),
                        shape,
                        List.of())
                .derived(this);
    }

    @Override
    public Table table() {
        return table;
    }

    @Override
    public List<Edit> edits(List<Edit> ofBase) {
        return ofBase;
    }

    @Override
    public List<Definition.Index> indexes(List<Definition.Index> ofBase) {
        return ofBase;
    }

    @Override
    public boolean load(Predicate<Consumer<Row>> part, Stamp stamp, Consumer<Row> rows) {
        Bytes own = new Bytes(256);
        Slabs room = new Slabs();
        return part.test(row -> rows.accept(stamp(row, stamp.time(), own, room)));
    }

    @Override
    public void rewrite(RowChange change, Stamp stamp, long intent, Consumer<Event> events) {
        Row before = change.before();
        Row after = change.after();
        events.accept(new RowChange(
                table,
                change.operation(),
                before == null ? null : stamp(before, null, cells, slabs),
                after == null ? null : stamp(after, stamp.time(), cells, slabs),
                stamp.transaction()));
    }

    @Override
    public @Nullable Row fetch(Row own, Source source) {
        Row row = fetchBase(table.dataOf(own), source);
        return row == null ? null : stamp(row, Portable.time(Micros.now()), new Bytes(row.size()), new Slabs());
    }

    private Row stamp(Row row, @Nullable LocalDateTime time, Bytes buffer, Slabs room) {
        if (!stamped) {
            return row;
        }
        buffer.write(row.bytes(), row.start(), row.size());
        Portable.write(buffer, time);
        return room.take(buffer);
    }
}

package millrace.engine.kind;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.source.Snapshot;
import org.jspecify.annotations.Nullable;

/** A snapshot as the mappings show it. It is stamped when it is first divided, since changes may be applied after it is taken. */
final class MappedSnapshot implements Snapshot.Filter {
    private final Snapshot snapshot;
    private final Supplier<Stamp> stamping;
    private @Nullable Stamp stamp;

    MappedSnapshot(Snapshot snapshot, Supplier<Stamp> stamping) {
        this.snapshot = snapshot;
        this.stamping = stamping;
    }

    @Override
    public Snapshot inner() {
        return snapshot;
    }

    private synchronized Stamp stamp() {
        stamp = stamp == null ? stamping.get() : stamp;
        return stamp;
    }

    /** Some parts of a derived table's base, which are read as one. */
    private record Parts(Table table, List<Part> ofBase) implements Part {
        @Override
        public long estimatedRows() {
            return ofBase.stream().mapToLong(Part::estimatedRows).sum();
        }

        @Override
        public boolean holdsWriters() {
            return ofBase.stream().anyMatch(Part::holdsWriters);
        }
    }

    @Override
    public List<Part> split(Table table, int atMost) {
        stamp();
        if (!table.kind().loadsRows()) {
            return List.of(new Parts(table, List.of()));
        }
        if (!(table.derivation() instanceof Form form)) {
            return snapshot.split(table, atMost);
        }
        List<Part> parts = snapshot.split(form.base(), atMost);
        return table.kind() instanceof TableKind.Aggregate
                ? List.of(new Parts(table, parts))
                : parts.stream()
                        .<Part>map(part -> new Parts(table, List.of(part)))
                        .toList();
    }

    @Override
    public boolean read(Part part, PartReader ofInner, Consumer<Row> rows) {
        if (!(part instanceof Parts parts)) {
            return ofInner.read(part, rows);
        }
        return !(parts.table().derivation() instanceof Form form && form.kind().loadsRows())
                || form.load(
                        ofBase -> parts.ofBase().stream().allMatch(each -> ofInner.read(each, ofBase)), stamp(), rows);
    }
}

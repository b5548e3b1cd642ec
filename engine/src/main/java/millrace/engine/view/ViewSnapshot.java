package millrace.engine.view;

import java.util.List;
import java.util.function.Consumer;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;

/** A snapshot whose tables are seen through their views. */
record ViewSnapshot(Snapshot inner) implements Snapshot.Filter {
    private record Seen(View view, Part ofOrigin) implements Part {
        @Override
        public Table table() {
            return view.table;
        }

        @Override
        public long estimatedRows() {
            return ofOrigin.estimatedRows();
        }

        @Override
        public boolean holdsWriters() {
            return ofOrigin.holdsWriters();
        }
    }

    @Override
    public List<Part> split(Table table, int atMost) {
        View view = View.of(table);
        List<Part> parts = inner.split(table.origin(), atMost);
        return view == null
                ? parts
                : parts.stream().<Part>map(part -> new Seen(view, part)).toList();
    }

    @Override
    public boolean read(Part part, PartReader ofInner, Consumer<Row> rows) {
        if (!(part instanceof Seen seen)) {
            return ofInner.read(part, rows);
        }
        return ofInner.read(seen.ofOrigin(), own -> {
            Row row = seen.view().loaded(own);
            if (row != null) {
                rows.accept(row);
            }
        });
    }
}

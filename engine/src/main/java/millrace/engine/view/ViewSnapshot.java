package millrace.engine.view;

import java.util.List;
import java.util.function.Consumer;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;

/** A snapshot whose tables are seen through their views. */
record ViewSnapshot(Snapshot snapshot) implements Snapshot {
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
    public Position position() {
        return snapshot.position();
    }

    @Override
    public List<Part> split(Table table, int atMost) {
        View view = View.of(table);
        List<Part> parts = snapshot.split(table.origin(), atMost);
        return view == null
                ? parts
                : parts.stream().<Part>map(part -> new Seen(view, part)).toList();
    }

    @Override
    public PartReader reader() {
        PartReader reader = snapshot.reader();
        return new PartReader() {
            @Override
            public boolean read(Part part, Consumer<Row> rows) {
                if (!(part instanceof Seen seen)) {
                    return reader.read(part, rows);
                }
                return reader.read(seen.ofOrigin(), own -> {
                    Row row = seen.view().loaded(own);
                    if (row != null) {
                        rows.accept(row);
                    }
                });
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }

    @Override
    public void close() {
        snapshot.close();
    }
}

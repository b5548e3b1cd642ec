package millrace.kafka.source;

import java.util.List;
import java.util.function.Consumer;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.source.Snapshot;

/** Tables as they stood before their topics' first records, which is empty. The log then brings their rows. */
record Replay(Position position) implements Snapshot {
    private record Nothing(Table table, long estimatedRows) implements Part {}

    @Override
    public List<Part> split(Table table, int atMost) {
        return List.of(new Nothing(table, 0));
    }

    @Override
    public PartReader reader() {
        return new PartReader() {
            @Override
            public boolean read(Part part, Consumer<Row> rows) {
                return true;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() {}
}

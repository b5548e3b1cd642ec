package millrace.sql;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import millrace.api.data.Row;
import millrace.api.target.CopyView;
import millrace.api.target.Destination;
import millrace.api.target.Progress;
import millrace.sql.match.Copy;
import org.jspecify.annotations.Nullable;

/** A copy in one transaction that only reads. */
final class SqlCopyView implements CopyView {
    private final Link link;
    private final Progress progress;

    SqlCopyView(Link link, ControlTables control) {
        this.link = link;
        this.progress = link.get("read the replication's state", () -> {
            link.dialect.control().beginView(link.connection);
            return requireNonNull(control.read(link.connection));
        });
    }

    @Override
    public Progress progress() {
        return progress;
    }

    @Override
    public @Nullable Gauge gauge(Destination destination) {
        Copy copy = link.dialect.tables().copy(destination.table());
        CopyReader reader = link.dialect.tables().reader(link.connection, copy);
        if (reader == null) {
            return null;
        }
        CommonForm ofSource = new CommonForm(copy, reader, row -> {});
        return new Gauge() {
            @Override
            public Row expected(Row source) {
                return ofSource.expected(source);
            }

            @Override
            public boolean scan(Consumer<Row> rows) {
                return link.get(
                        "read " + destination.name(), () -> reader.read("1 = 1", new CommonForm(copy, reader, rows)));
            }

            @Override
            public @Nullable Object value(Row common, int column) {
                return ofSource.read(common, column);
            }
        };
    }

    @Override
    public void close() {
        OpenConnections.rollBackAndClose(link.connection);
    }
}

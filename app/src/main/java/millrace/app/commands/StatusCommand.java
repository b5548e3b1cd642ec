package millrace.app.commands;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import millrace.api.data.Bookmark;
import millrace.api.source.Log;
import millrace.api.target.Counts;
import millrace.api.target.Progress;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.engine.Status;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace status}. */
@Command(
        name = "status",
        description = "Shows the state, the position, the lag, the log held at the source, and counts for each table.",
        footer = {"  millrace status shop.yaml", "  millrace status shop.yaml --json"})
public final class StatusCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    ReplicationArguments arguments = new ReplicationArguments();

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    public StatusCommand(Console console) {
        this.console = console;
    }

    private record TableLine(String name, String state, Counts counts) {}

    @Override
    public Integer call() throws IOException {
        ReplicationSpec spec = arguments.read();
        Status status = Status.of(spec.endpoints());
        console.print(
                json
                        ? JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(asJson(spec.name(), status))
                        : asText(spec, status));
        return 0;
    }

    private static Map<String, @Nullable Object> asJson(String name, Status status) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        Duration lag = status.lag();
        Log.Backlog backlog = status.backlog();
        object.put("name", name);
        object.put("state", word(status.state()));
        object.put("position", position(status));
        object.put("lag_seconds", lag == null ? null : lag.toMillis() / 1e3);
        object.put("log_held_bytes", backlog == null ? null : backlog.heldBytes());
        object.put("error", status.error());
        object.put("tables", tables(status).stream().map(StatusCommand::asJson).toList());
        return object;
    }

    private static Map<String, Object> asJson(TableLine table) {
        Counts counts = table.counts();
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("name", table.name());
        object.put("state", table.state());
        object.putAll(operations(counts.inserts(), counts.updates(), counts.deletes()));
        object.put(
                "compensated",
                operations(counts.compensatedInserts(), counts.compensatedUpdates(), counts.compensatedDeletes()));
        return object;
    }

    private static Map<String, Long> operations(long inserts, long updates, long deletes) {
        Map<String, Long> object = new LinkedHashMap<>();
        object.put("inserts", inserts);
        object.put("updates", updates);
        object.put("deletes", deletes);
        return object;
    }

    private static String asText(ReplicationSpec spec, Status status) {
        Duration lag = status.lag();
        Log.Backlog backlog = status.backlog();
        StringJoiner text = new StringJoiner("\n");
        text.add(spec.name() + ": " + spec.source() + " -> " + spec.target());
        text.add("State     " + word(status.state())
                + (status.progress() == null && status.error() == null ? " (it has not been run)" : ""));
        text.add("Position  " + requireNonNullElse(position(status), "none"));
        text.add("Lag       " + (lag == null ? "unknown" : String.format(Locale.ROOT, "%.1f s", lag.toMillis() / 1e3)));
        text.add("Log held  " + (backlog == null ? "unknown" : FileUtils.byteCountToDisplaySize(backlog.heldBytes())));
        if (status.error() != null) {
            text.add("Error     " + status.error());
        }
        List<TableLine> tables = tables(status);
        if (!tables.isEmpty()) {
            int width = Math.max(
                    "Table".length(),
                    tables.stream()
                            .mapToInt(table -> table.name().length())
                            .max()
                            .orElse(0));
            String format = "%-" + width + "s  %-9s %13s %13s %13s %13s";
            text.add("").add(String.format(format, "Table", "State", "Inserts", "Updates", "Deletes", "Compensated"));
            for (TableLine table : tables) {
                Counts counts = table.counts();
                text.add(String.format(
                        format,
                        table.name(),
                        table.state(),
                        number(counts.inserts()),
                        number(counts.updates()),
                        number(counts.deletes()),
                        number(counts.compensations())));
            }
        }
        return text.toString();
    }

    private static List<TableLine> tables(Status status) {
        Progress progress = status.progress();
        if (progress == null) {
            return List.of();
        }
        return progress.tables().entrySet().stream()
                .map(table -> new TableLine(
                        table.getKey().toString(),
                        word(table.getValue().phase()),
                        progress.counts().getOrDefault(table.getKey(), Counts.NONE)))
                .toList();
    }

    private static @Nullable String position(Status status) {
        Progress progress = status.progress();
        Bookmark bookmark = progress == null ? null : progress.bookmark();
        return bookmark == null ? null : bookmark.position();
    }

    private static String word(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    private static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}

package millrace.app.commands;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.Stage;
import millrace.app.console.Console;
import millrace.app.file.Place;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.app.show.StageText;
import millrace.app.show.StatusJson;
import millrace.app.show.StatusText;
import millrace.app.show.SyncStatus;
import millrace.engine.Status;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code millrace status}. */
@Command(
        name = "status",
        description = "Shows the state, the position, the lag, the log held at the source, and counts for each table.",
        footer = {
            "  millrace status shop.yaml",
            "  millrace status shop.yaml --json",
            "  millrace status stage:sqlite:shop.stage.db"
        })
public final class StatusCommand extends ReplicationCommand {
    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    public StatusCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws IOException {
        Optional<Place> alone = arguments.stageAlone();
        if (alone.isPresent()) {
            Stage.Report report = alone.get().stage().report();
            console.print(json ? StatusJson.print(StatusJson.of(report)) : StageText.of(report));
            return 0;
        }
        Topology topology = arguments.read();
        if (!json) {
            console.print(topology.all().stream().map(StatusCommand::text).collect(joining("\n\n")));
            return 0;
        }
        Map<String, @Nullable Object> first = object(topology.all().get(0));
        if (topology.all().size() > 1) {
            first.put(
                    "targets",
                    topology.targets().stream().map(StatusCommand::object).toList());
        }
        console.print(StatusJson.print(first));
        return 0;
    }

    private static String text(ReplicationSpec spec) {
        Status status = Status.of(spec.endpoints());
        return StatusText.of(spec, status)
                + wayBack(spec, status).map(back -> "\n\n" + back.text()).orElse("")
                + stageOf(spec).map(report -> "\n\n" + StageText.of(report)).orElse("");
    }

    private static Map<String, @Nullable Object> object(ReplicationSpec spec) {
        Status status = Status.of(spec.endpoints());
        Map<String, @Nullable Object> object = StatusJson.of(spec.name(), status);
        wayBack(spec, status).ifPresent(back -> back.addTo(object));
        object.put("target", spec.target().toString());
        stageOf(spec).ifPresent(report -> object.put("stage", StatusJson.of(report)));
        return object;
    }

    private static Optional<SyncStatus> wayBack(ReplicationSpec spec, Status status) {
        return Optional.ofNullable(spec.wayBack(status.progress())).map(SyncStatus::of);
    }

    /** The replication's own status says why a stage cannot be read. */
    private static Optional<Stage.Report> stageOf(ReplicationSpec spec) {
        try {
            return spec.target().isStage() ? Optional.of(spec.target().stage().report()) : Optional.empty();
        } catch (ReplicationException e) {
            return Optional.empty();
        }
    }
}

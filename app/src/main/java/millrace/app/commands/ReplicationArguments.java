package millrace.app.commands;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import millrace.app.file.Connectors;
import millrace.app.file.Place;
import millrace.app.file.ReplicationFile;
import millrace.app.file.ReplicationFiles;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
import millrace.app.script.ScriptFile;
import millrace.engine.script.GlobalScript;
import millrace.engine.script.Script;
import millrace.engine.setup.TableSelection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How every command is told which replication is meant. */
final class ReplicationArguments {
    private final Map<String, Script> globalScripts = new ConcurrentHashMap<>();

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE | SOURCE TARGET",
            hideParamSyntax = true,
            description = "A replication file, or two addresses like postgresql://user:password@host:5432/database.")
    List<String> words = List.of();

    @Option(
            names = "--tables",
            split = ",",
            paramLabel = "TABLE",
            description = "With addresses: only these tables, such as orders,sales.*. Default: all.")
    List<String> tables = new ArrayList<>();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "With addresses: the replication's name. Default: that of the source's database.")
    @Nullable
    String name;

    private @Nullable ReplicationSpec given;

    /** As if a file with only this replication had been named, and then these words. */
    static ReplicationArguments of(ReplicationSpec spec, List<String> rest) {
        ReplicationArguments arguments = new ReplicationArguments();
        arguments.given = spec;
        arguments.words = rest;
        return arguments;
    }

    /** What another command with the same words would find now, with instances of its own of every script. */
    List<Topology> readAfresh() {
        ReplicationArguments again = new ReplicationArguments();
        again.words = words;
        again.tables = tables;
        again.name = name;
        return again.readAll();
    }

    /** Any number of files, and folders of them. */
    List<Topology> readAll() {
        if (words.stream().anyMatch(Connectors::isAddress)) {
            return List.of(read());
        }
        refuseOptions();
        return ReplicationFiles.read(words.stream().map(Path::of).toList(), System.getenv()).stream()
                .map(this::remembering)
                .toList();
    }

    /** Takes off the words that follow the file or the two addresses. */
    List<String> takeRest() {
        int own = given != null ? 0 : Math.min(words.size(), Connectors.isAddress(words.get(0)) ? 2 : 1);
        List<String> rest = List.copyOf(words.subList(own, words.size()));
        words = List.copyOf(words.subList(0, own));
        return rest;
    }

    /** The stage that is named in place of a replication, if one is. */
    Optional<Place> stageAlone() {
        return words.size() == 1 && Connectors.isAddress(words.get(0))
                ? Optional.of(Place.parse(words.get(0), "the address")).filter(Place::isStage)
                : Optional.empty();
    }

    Topology read() {
        return given != null ? Topology.of(given) : remembering(readOne());
    }

    private Topology remembering(Topology topology) {
        return topology.with(() -> GlobalScript.remembered(this::globalScript));
    }

    /** Replications that name the same one share its instance. */
    Script globalScript(String location) {
        return globalScripts.computeIfAbsent(
                location, text -> ScriptFile.parse(text, Path.of("")).script());
    }

    private Topology readOne() {
        if (words.size() > 2) {
            throw new WrongInputException(
                    "too many arguments; give one replication file, or a source's and a target's address");
        }
        if (words.size() == 1) {
            return readFile(words.get(0));
        }
        ReplicationSpec defaults =
                ReplicationSpec.between(Place.parse(words.get(0), "SOURCE"), Place.parse(words.get(1), "TARGET"));
        TableSelection selection = new TableSelection(tables.stream()
                .map(table -> new TableSelection.Rule(table.strip(), false))
                .toList());
        return Topology.of(defaults.named(requireNonNullElse(name, defaults.name()))
                .with(defaults.settings().with(selection)));
    }

    private Topology readFile(String word) {
        if (Connectors.isAddress(word)) {
            throw new WrongInputException(
                    "one address is not enough; give the source's and then the target's, or a replication file");
        }
        refuseOptions();
        return ReplicationFile.read(Path.of(word), System.getenv());
    }

    private void refuseOptions() {
        if (name != null || !tables.isEmpty()) {
            throw new WrongInputException(
                    "--name and --tables go with two addresses; a file has the keys `name` and `tables`");
        }
    }
}

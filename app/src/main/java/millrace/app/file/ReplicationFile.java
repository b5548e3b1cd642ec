package millrace.app.file;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.engine.setup.Conduct;
import millrace.engine.setup.Settings;
import org.snakeyaml.engine.v2.nodes.Node;

/** Reads a replication file. */
public final class ReplicationFile {
    private static final Form<Place> ADDRESS = Form.TEXT.readBy(Place::read);

    private static final Key<String> NAME = new Key<>(
            "name",
            Form.TEXT.readBy(entry -> ReplicationSpec.checkName(entry.text(), entry::wrong)),
            "A replication is its name at its target. Default: the file's name.");
    private static final Key<Place> SOURCE =
            new Key<>("source", ADDRESS, "The address to copy from, as in postgresql://user@host/database.");
    private static final Key<Place> TARGET = new Key<>("target", ADDRESS, "The address to copy to.");
    private static final Form<Section> OF_TARGET = Form.section(Key.all(List.of(NAME, TARGET), SettingsKeys.KEYS))
            .requiring(List.of(TARGET))
            .named("target");
    private static final Key<Entry> TARGETS = new Key<>(
            TARGET.name(),
            Form.anyOf(ADDRESS, Form.anyOf(ADDRESS, OF_TARGET).onlyList()),
            "The address to copy to, or a list of targets, each with its own keys if it needs them.");
    private static final Key<Place> STAGE = new Key<>(
            "stage",
            ADDRESS.readBy(entry -> Place.read(entry).asStage(entry.where())),
            "Where a list of targets is captured. Default: a SQLite file beside this one.");
    private static final Key<Duration> RETENTION = new Key<>(
            "retention", Form.DURATION, "How long a stage keeps changes that a subscriber lacks. Default: 7d.");
    private static final Key<Boolean> PRUNE =
            new Key<>("prune", Form.FLAG, "Whether a run prunes its stage. Default: true.");

    static final Form<Section> FORM = Form.section(
                    Key.all(List.of(NAME, SOURCE, TARGETS), SettingsKeys.KEYS, List.of(STAGE, RETENTION, PRUNE)))
            .requiring(List.of(SOURCE, TARGETS));

    private ReplicationFile() {}

    public static Topology read(Path path, Map<String, String> environment) {
        Section keys = FORM.reader()
                .apply(new Entry(path.toString(), "the file", Yaml.read(path), new Variables(environment)));
        Place source = required(path, keys, SOURCE);
        Entry target = required(path, keys, TARGETS);
        if (!target.isList() || source.servesMany()) {
            keys.refuse(
                    List.of(STAGE),
                    "is for a list of targets whose source is no stage or topic; to fill one, write `target: stage:ADDRESS`");
        }
        if (!target.isList()) {
            return Topology.of(spec(path, keys, source));
        }
        if (target.items().isEmpty()) {
            throw target.wrong("`target` names no database; name one, or a list of them");
        }
        List<ReplicationSpec> targets = target.items().stream()
                .map(item -> spec(path, ofTarget(item).over(keys), source))
                .toList();
        Set<Conduct.Mode> modes =
                targets.stream().map(each -> each.settings().conduct().mode()).collect(Collectors.toSet());
        if (modes.size() > 1) {
            throw target.wrong("the targets of a list have one `mode`; give the others a file of their own");
        }
        if (!modes.contains(Conduct.Mode.MIRROR)) {
            keys.refuse(
                    List.of(STAGE),
                    "is not used by `mode: refresh` or `mode: sync`, in which each target reads the source; take it out");
        }
        return source.servesMany() || !modes.contains(Conduct.Mode.MIRROR)
                ? new Topology(null, targets)
                : throughStage(path, keys, targets);
    }

    /** Reads the keys of a file that name no database, from a text that has no variables. A failure begins with {@code where}. */
    public static Settings readSettings(String text, String where) {
        Node node = Yaml.parse(text.replace("${", "$${"), where);
        return SettingsKeys.read(
                Form.section(SettingsKeys.KEYS).reader().apply(new Entry(where, "it", node, new Variables(Map.of()))),
                false);
    }

    private static Section ofTarget(Entry item) {
        Section own = item.isMap() ? OF_TARGET.reader().apply(item) : new Section(Map.of(TARGET.name(), item));
        if (own.entry(TARGET).isEmpty()) {
            throw item.wrong("each of the targets is an address, or has one under a `target` of its own");
        }
        return own;
    }

    private static Topology throughStage(Path path, Section keys, List<ReplicationSpec> targets) {
        Place stage = keys.get(STAGE)
                .orElseGet(() -> Place.parse(
                        Place.STAGE + "sqlite:" + path.resolveSibling(stem(path) + ".stage.db"), path.toString()));
        Settings ofFile = SettingsKeys.read(keys, false);
        ReplicationSpec capture = new ReplicationSpec(
                name(path, keys),
                targets.get(0).source(),
                stage,
                Settings.feeding(
                        targets.stream().map(ReplicationSpec::settings).toList(),
                        ofFile.conduct().priority()),
                pruning(keys),
                null);
        CaptureOrigin origin = new CaptureOrigin(capture);
        return new Topology(
                capture,
                targets.stream()
                        .map(each -> new ReplicationSpec(
                                each.name(), stage, each.target(), each.settings(), each.pruning(), origin))
                        .toList());
    }

    private static ReplicationSpec spec(Path path, Section keys, Place source) {
        Place target = required(path, keys, TARGET);
        Settings settings = SettingsKeys.read(keys, target.isStage());
        if (settings.conduct().refreshes()) {
            ConductKeys.checkRefresh(
                    keys.entry(ConductKeys.MODE).orElseThrow(), source.isStage() || target.isStage(), settings);
        }
        SyncKeys.check(keys, settings, List.of(source, target));
        return new ReplicationSpec(name(path, keys), source, target, settings, pruning(keys), null);
    }

    private static String name(Path path, Section keys) {
        return keys.get(NAME).orElse(stem(path));
    }

    private static String stem(Path path) {
        return path.getFileName().toString().replaceFirst("(?i)\\.ya?ml$", "");
    }

    private static Pruning pruning(Section keys) {
        return new Pruning(
                keys.get(PRUNE).orElse(Pruning.DEFAULT.automatic()),
                keys.get(RETENTION).orElse(Pruning.DEFAULT.retention()));
    }

    private static <T> T required(Path path, Section keys, Key<T> key) {
        return keys.get(key)
                .orElseThrow(() -> new WrongInputException(path + " names no " + key.name() + "; add a line like `"
                        + key.name() + ": postgresql://user@host/database`"));
    }
}

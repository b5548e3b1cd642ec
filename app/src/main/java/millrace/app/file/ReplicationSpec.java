package millrace.app.file;

import java.util.function.Function;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.connector.Needs;
import millrace.api.connector.Stage;
import millrace.api.source.Source;
import millrace.api.target.Progress;
import millrace.api.target.Target;
import millrace.engine.connect.Endpoints;
import millrace.engine.connect.Reverse;
import millrace.engine.kind.MappedSource;
import millrace.engine.setup.Conduct;
import millrace.engine.setup.Settings;
import millrace.engine.sync.MarkedSource;
import millrace.engine.sync.WayBack;
import millrace.engine.view.ViewSource;
import org.jspecify.annotations.Nullable;

/**
 * A replication, as the user described it.
 *
 * @param origin for one of a list of targets, where it loads from
 */
public record ReplicationSpec(
        String name, Place source, Place target, Settings settings, Pruning pruning, Stage.@Nullable Origin origin) {
    private static final int MAX_NAME_LENGTH = 200;

    public ReplicationSpec {
        checkName(name, WrongInputException::new);
        settings = target.isStage() ? settings.with(settings.tables().staged()) : settings;
    }

    /** Returns the name, or throws what {@code wrong} makes of the complaint. */
    static String checkName(String name, Function<String, WrongInputException> wrong) {
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw wrong.apply("a replication's name has 1 to " + MAX_NAME_LENGTH + " characters, on one line");
        }
        return name;
    }

    /** With every default, and named after the source's database. */
    public static ReplicationSpec between(Place source, Place target) {
        Address from = source.address();
        return new ReplicationSpec(
                from.path().isBlank() || !from.isOfServer() ? "default" : from.path(),
                source,
                target,
                Settings.DEFAULT,
                Pruning.DEFAULT,
                null);
    }

    public ReplicationSpec with(Settings other) {
        return new ReplicationSpec(name, source, target, other, pruning, origin);
    }

    public ReplicationSpec named(String other) {
        return new ReplicationSpec(other, source, target, settings, pruning, origin);
    }

    public Endpoints endpoints() {
        Connector from = Connectors.of(source.address());
        Connector to = Connectors.of(target.address());
        if (settings.conduct().syncs()) {
            return bothWays(from, to);
        }
        Function<Boolean, Source> sources = sameEngine -> source.isStage()
                ? source.stage().subscribe(name, origin)
                : from.source(
                        source.address(),
                        new Needs(
                                sameEngine,
                                settings.readsValues(),
                                settings.conduct().mode() == Conduct.Mode.MIRROR));
        return new Endpoints(
                () -> sources.apply(from.equals(to)),
                () -> sources.apply(false),
                () -> to.target(
                        target.address(),
                        name,
                        origin instanceof CaptureOrigin first ? first.address() : source.address()),
                (plain, written) ->
                        MappedSource.of(new ViewSource(plain, settings, origin != null), written, settings.tables()),
                null);
    }

    /** Every value may have to be read, for a key or for a conflict. */
    private Endpoints bothWays(Connector from, Connector to) {
        Needs needs = new Needs(from.equals(to), true, true);
        return new Endpoints(
                () -> from.source(source.address(), needs),
                () -> from.source(source.address(), new Needs(false, true, true)),
                () -> {
                    Target branch = to.target(target.address(), name);
                    branch.sync().expectLocalWrites();
                    return branch;
                },
                (plain, written) -> new MarkedSource(plain),
                new Reverse(() -> to.source(target.address(), needs), other -> from.target(source.address(), other)));
    }

    /** Null for a one-way replication, and for one that has no state yet. */
    public @Nullable WayBack wayBack(@Nullable Progress progress) {
        Reverse reverse = endpoints().reverse();
        return reverse == null || progress == null ? null : new WayBack(reverse, progress.id());
    }
}

package millrace.app.file;

import java.util.function.Function;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.connector.Needs;
import millrace.api.connector.Stage;
import millrace.api.source.Source;
import millrace.engine.connect.Endpoints;
import millrace.engine.kind.MappedSource;
import millrace.engine.setup.Conduct;
import millrace.engine.setup.Settings;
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
        if (name.isBlank() || name.length() > MAX_NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw new WrongInputException(
                    "a replication's name has 1 to " + MAX_NAME_LENGTH + " characters, on one line");
        }
        settings = target.isStage() ? settings.with(settings.tables().staged()) : settings;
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
                () -> to.target(target.address(), name),
                (plain, written) ->
                        MappedSource.of(new ViewSource(plain, settings, origin != null), written, settings.tables()));
    }
}

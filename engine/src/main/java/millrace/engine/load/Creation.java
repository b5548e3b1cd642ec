package millrace.engine.load;

import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.source.Definition;
import millrace.api.source.Source;
import millrace.api.target.Destination;
import millrace.api.target.Inspection;
import millrace.api.target.Loader;
import millrace.api.target.Ownership;
import millrace.api.target.Target;
import millrace.engine.report.Reporter;

/** Creates copies and their indexes, from the source's definitions. */
public final class Creation {
    private final Source source;
    private final Target target;
    private final Ownership ownership;
    private final Reporter reporter;
    private Map<Table, Definition> definitions = Map.of();

    public Creation(Source source, Target target, Ownership ownership, Reporter reporter) {
        this.source = source;
        this.target = target;
        this.ownership = ownership;
        this.reporter = reporter;
    }

    /** Comes first, with the tables whose copies are Millrace's to make. */
    public void define(List<Table> tables) {
        definitions = source.define(tables);
    }

    boolean isIdle() {
        return definitions.isEmpty();
    }

    /** Returns the destinations as they stand afterwards. */
    public List<Destination> createMissing(List<Destination> planned) {
        List<Destination> missing =
                planned.stream().filter(destination -> !destination.exists()).toList();
        if (missing.isEmpty()) {
            return planned;
        }
        try (Loader loader = ownership.loader()) {
            for (Destination destination : missing) {
                Definition definition = definitions.get(destination.table());
                if (definition == null) {
                    throw ReplicationException.changed(destination.table().name());
                }
                loader.create(destination, definition).forEach(reporter::warn);
                loader.commit();
            }
        }
        return inspect(planned);
    }

    /** Any thread may call this. */
    public void index(Destination destination, Loader loader) {
        Definition definition = definitions.get(destination.table());
        if (definition != null) {
            loader.index(destination, definition).forEach(reporter::warn);
            loader.commit();
        }
    }

    public List<Destination> inspect(List<Destination> planned) {
        Inspection inspection =
                target.inspect(planned.stream().map(Destination::mapping).toList());
        Problem.stopAtAny(inspection.problems());
        return inspection.destinations();
    }
}

package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.sync.Peer;

/** The branch's changes are written by name. Where the hub's log has no DDL, only its catalog tells that a name has changed its meaning. */
final class HubNames {
    private final Peer hub;
    private final Map<TableName, Set<String>> meanings;

    /** Fails if a table has changed since its survey. */
    HubNames(Peer hub, String id, Collection<Pair> pairs) {
        Map<TableName, String> shapes =
                pairs.stream().collect(toMap(pair -> pair.hub.name(), pair -> pair.hub.shape()));
        this.hub = hub;
        this.meanings = hub.meanings(List.copyOf(shapes.keySet()));
        if (!meanings.isEmpty()) {
            for (Table table : hub.survey((name, inDefaultSchema) -> shapes.containsKey(name), id)
                    .tables()) {
                if (hub.hasDrifted(table, requireNonNull(shapes.get(table.name())))) {
                    throw ReplicationException.changed(table.name());
                }
            }
        }
    }

    /** Comes after they are written to, since DDL then waits for the commit. */
    void confirm(Collection<Pair> pairs) {
        hub.meanings(pairs.stream().map(pair -> pair.hub.name()).toList()).forEach((table, now) -> {
            if (!now.containsAll(requireNonNull(meanings.get(table)))) {
                throw ReplicationException.retry(table + " was altered while it was written to");
            }
        });
    }
}

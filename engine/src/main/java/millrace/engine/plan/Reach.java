package millrace.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import millrace.api.data.Cascade;
import millrace.api.data.CascadeGraph;
import millrace.api.data.Table;
import millrace.api.data.TableName;

/** The tables that a cascade into each table can change: that one, and all that hang on it. */
public final class Reach {
    private final Map<TableName, Table> byName = new HashMap<>();
    private final CascadeGraph graph;
    private final Map<TableName, Set<Table>> known = new HashMap<>();

    public Reach(Collection<Table> tables) {
        tables.forEach(table -> byName.put(table.name(), table));
        graph = new CascadeGraph(tables);
    }

    public Set<Table> of(Cascade cascade) {
        return known.computeIfAbsent(
                cascade.reference().child(),
                child -> Stream.concat(Stream.of(child), graph.descendants(child).stream())
                        .map(name -> requireNonNull(byName.get(name)))
                        .collect(Collectors.toCollection(LinkedHashSet::new)));
    }
}

package millrace.engine.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.Cascade;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;

/** The tables that a cascade into each table can change: that one, and all that hang on it. */
public final class Reach {
    private final Map<TableName, Table> byName = new HashMap<>();
    private final Map<TableName, List<Table>> children = new HashMap<>();
    private final Map<TableName, Set<Table>> known = new HashMap<>();

    public Reach(Collection<Table> tables) {
        for (Table table : tables) {
            byName.put(table.name(), table);
            for (Reference reference : table.references()) {
                children.computeIfAbsent(reference.parent(), unused -> new ArrayList<>())
                        .add(table);
            }
        }
    }

    public Set<Table> of(Cascade cascade) {
        return known.computeIfAbsent(cascade.reference().child(), child -> {
            Set<Table> reached = new LinkedHashSet<>();
            add(requireNonNull(byName.get(child)), reached);
            return reached;
        });
    }

    private void add(Table table, Set<Table> reached) {
        if (reached.add(table)) {
            children.getOrDefault(table.name(), List.of()).forEach(child -> add(child, reached));
        }
    }
}

package millrace.sql.history;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import millrace.api.data.Facts;
import millrace.api.data.Table;

/**
 * What a feed lacks of its source's table. A subscriber's history may have been away meanwhile, and learns of it from this.
 *
 * @param withheld the columns that its capture excludes, or did until the source dropped them
 * @param lapses how often it may have gone on without some changes, or without their values in a column that was dropped
 * @param net whether its own source has given only {@linkplain Table#hasNetChanges net changes}
 */
public record Shortfall(Set<String> withheld, long lapses, boolean net) {
    static final Shortfall NONE = new Shortfall(Set.of(), 0, false);

    static Shortfall in(Facts facts) {
        return new Shortfall(
                Set.copyOf(facts.list("withheld")), facts.has("lapses") ? facts.number("lapses") : 0, facts.has("net"));
    }

    /** Adds nothing for a feed that lacks nothing. */
    void putIn(Facts facts) {
        if (!withheld.isEmpty()) {
            facts.putList("withheld", new TreeSet<>(withheld));
        }
        if (lapses > 0) {
            facts.put("lapses", lapses);
        }
        if (net) {
            facts.put("net", true);
        }
    }

    /** Once the feed is written from this history. Its former and present columns go by the names that `rename` gives them. */
    Shortfall of(Table history, List<String> former, List<String> present) {
        Set<String> excluded = new HashSet<>(history.origin().columnNames());
        history.base().columnNames().forEach(excluded::remove);
        Set<String> names = new HashSet<>(withheld);
        if (names.addAll(excluded)) {
            names.addAll(former);
        }
        history.base().columnNames().forEach(names::remove);
        present.forEach(names::remove);
        return new Shortfall(names, lapses, net || history.base().hasNetChanges());
    }

    Shortfall lapsed() {
        return new Shortfall(withheld, lapses + 1, net);
    }
}

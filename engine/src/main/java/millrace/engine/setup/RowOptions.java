package millrace.engine.setup;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import millrace.engine.script.Script;
import org.jspecify.annotations.Nullable;

/**
 * What a mapping does to its table's rows. Null leaves the matter to a less exact entry, or to the file.
 *
 * @param computed in the order of their columns
 */
public record RowOptions(
        @Nullable Expression where,
        @Nullable List<String> exclude,
        @Nullable Map<String, Expression> computed,
        @Nullable Script script) {
    public static final RowOptions NONE = new RowOptions(null, null, null, null);

    /** A column that either one excludes stays out, so that a table's own list never undoes a pattern's. */
    RowOptions orElse(RowOptions other) {
        return new RowOptions(
                where != null ? where : other.where,
                other.exclude == null
                        ? exclude
                        : Stream.concat(excluded().stream(), other.exclude.stream())
                                .distinct()
                                .toList(),
                computed != null ? computed : other.computed,
                script != null ? script : other.script);
    }

    public List<String> excluded() {
        return requireNonNullElse(exclude, List.of());
    }

    public Map<String, Expression> formulas() {
        return requireNonNullElse(computed, Map.of());
    }

    boolean readsValues() {
        return where != null || computed != null;
    }
}

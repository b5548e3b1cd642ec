package millrace.engine.setup;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.engine.setup.TableSelection.Rule;

/**
 * The entries under {@code tables}. A name with no dot is in the default schema, and {@code *} stands for any run of
 * characters. An exact name outranks a pattern, and among equals a skip wins. With nothing but skips, every other table
 * is wanted.
 */
final class TableEntries {
    private final List<Rule> rules;
    private final Map<String, Boolean> skipByName = new HashMap<>();
    private final Map<String, TableOptions> optionsByName = new HashMap<>();
    private final List<Rule> patterns = new ArrayList<>();
    private final boolean wantsTheRest;

    TableEntries(List<Rule> rules) {
        this.rules = List.copyOf(rules);
        for (Rule rule : rules) {
            if (rule.isPattern()) {
                patterns.add(rule);
            } else {
                skipByName.merge(rule.name(), rule.skip(), Boolean::logicalOr);
                optionsByName.merge(rule.name(), rule.options(), TableOptions::orElse);
            }
        }
        patterns.sort(Comparator.comparingInt(
                pattern -> -pattern.name().replace("*", "").length()));
        wantsTheRest = rules.stream().allMatch(Rule::skip);
    }

    List<Rule> all() {
        return rules;
    }

    boolean wants(TableName table, boolean inDefaultSchema) {
        Boolean qualified = skipByName.get(table.dotted());
        Boolean bare = inDefaultSchema ? skipByName.get(table.name()) : null;
        if (qualified != null || bare != null) {
            return !requireNonNullElse(qualified, false) && !requireNonNullElse(bare, false);
        }
        boolean wanted = wantsTheRest;
        for (Rule pattern : patterns) {
            if (pattern.matches(table, inDefaultSchema)) {
                if (pattern.skip()) {
                    return false;
                }
                wanted = true;
            }
        }
        return wanted;
    }

    /** Whether an entry skips the table in so many words. */
    boolean skips(TableName table, boolean inDefaultSchema) {
        return skipByName.getOrDefault(table.dotted(), false)
                || (inDefaultSchema && skipByName.getOrDefault(table.name(), false))
                || patterns.stream().anyMatch(pattern -> pattern.skip() && pattern.matches(table, inDefaultSchema));
    }

    /** Each option comes from the most exact entry that gives it: a name, and then the pattern that spells out most. */
    TableOptions withPatterns(TableOptions own, TableName table, boolean inDefaultSchema) {
        TableOptions options = own;
        for (Rule pattern : patterns) {
            if (pattern.matches(table, inDefaultSchema)) {
                options = options.orElse(pattern.options());
            }
        }
        return options;
    }

    TableOptions ownOptionsOf(TableName table, boolean inDefaultSchema) {
        TableOptions qualified = optionsByName.getOrDefault(table.dotted(), TableOptions.NONE);
        return inDefaultSchema
                ? qualified.orElse(optionsByName.getOrDefault(table.name(), TableOptions.NONE))
                : qualified;
    }

    /**
     * Finds exact names that fit no table. A skip may outlive its table, unless it is one letter case away from another:
     * that would copy what the user meant to keep back.
     *
     * @param all every table of the source, and whether it is in the default schema
     */
    List<Problem> misspelt(Map<TableName, Boolean> all) {
        Set<String> spellings = new HashSet<>();
        Map<String, TableName> similar = new HashMap<>();
        all.forEach((table, inDefaultSchema) -> {
            spellings.add(table.dotted());
            if (inDefaultSchema) {
                spellings.add(table.name());
            }
            similar.put(table.dotted().toLowerCase(Locale.ROOT), table);
            similar.put(table.name().toLowerCase(Locale.ROOT), table);
        });
        List<Problem> problems = new ArrayList<>();
        for (Rule rule : rules) {
            TableName meant = similar.get(rule.name().toLowerCase(Locale.ROOT));
            if (!rule.isPattern() && !spellings.contains(rule.name()) && (meant != null || !rule.skip())) {
                problems.add(
                        new Problem(
                                null,
                                "the source has no table named " + rule.name(),
                                meant != null
                                        ? "write " + meant + " under `tables`"
                                        : "correct the name under `tables`, or take it out. Views are not copied, and a partitioned table goes by its root"));
            }
        }
        return problems;
    }

    /**
     * In words, what has no effect. It may be meant for a table that comes later, or be a slip that copies too little or too much.
     *
     * @param all as for {@link #misspelt}
     * @param wanted the tables that are replicated, as the source has them
     */
    List<String> idle(Map<TableName, Boolean> all, List<Table> wanted) {
        List<String> idle = new ArrayList<>();
        for (Rule rule : rules) {
            if (!rule.isPattern() && !rule.skip()) {
                continue;
            }
            if (all.entrySet().stream().noneMatch(table -> matches(rule, table.getKey(), table.getValue()))) {
                idle.add("`" + rule.name() + "` under `tables` matches no table of the source, so it "
                        + (rule.skip() ? "skips" : "copies")
                        + " nothing. Correct it, unless such a table comes later.");
                continue;
            }
            Set<String> columns = wanted.stream()
                    .filter(table -> rule.matches(table.name(), table.inDefaultSchema()))
                    .flatMap(table -> table.columnNames().stream())
                    .collect(Collectors.toSet());
            rule.options()
                    .all()
                    .flatMap(options -> options.rows().excluded().stream())
                    .filter(column -> !columns.contains(column))
                    .forEach(column -> idle.add("`exclude` under `" + rule.name() + "` names " + column
                            + ", which none of those tables has. Correct it, unless such a column comes later."));
        }
        return idle;
    }

    private static boolean matches(Rule rule, TableName table, boolean inDefaultSchema) {
        return rule.isPattern()
                ? rule.matches(table, inDefaultSchema)
                : rule.name().equals(table.dotted())
                        || (inDefaultSchema && rule.name().equals(table.name()));
    }
}

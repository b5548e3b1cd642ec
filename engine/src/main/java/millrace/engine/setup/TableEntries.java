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
import millrace.api.connector.Problem;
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
                                        : "correct the name under `tables`, or take it out. Name a partitioned table by its root"));
            }
        }
        return problems;
    }
}

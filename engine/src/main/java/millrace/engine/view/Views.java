package millrace.engine.view;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import millrace.api.connector.Problem;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.source.Source;
import millrace.engine.script.Scripts;
import millrace.engine.setup.Mappings;
import millrace.engine.setup.RowOptions;
import millrace.engine.setup.Settings;
import millrace.engine.setup.TableOptions;
import millrace.engine.setup.TableSelection;

/**
 * Makes the views of a source's tables. A fault in one stops the run, and not just its table: that would cost a reload once it is
 * mended.
 *
 * @param prefiltered whether the source is a stage that already lacks the columns which all of its targets exclude
 */
record Views(Source source, Settings settings, boolean prefiltered) {
    /**
     * The table as its first mapping sees it, which is the table itself if no mapping does anything to its rows.
     *
     * @param onward the foreign keys through which cascades lead from it
     */
    Table of(Table origin, List<Reference> onward, Consumer<Problem> found) {
        TableSelection selection = settings.tables();
        if (!selection.hasRowOptions() && settings.scripts().mapping().isEmpty()) {
            return origin;
        }
        Consumer<Problem> problems = problem ->
                found.accept(new Problem(null, origin + ": " + problem.cause(), problem.remedy(), problem.fix()));
        if (!prefiltered) {
            Mappings.hasColumns(origin, "exclude", selection.excludedByName(origin), problems);
        }
        Map<String, TableOptions> mappings = selection.mappingsOf(origin.name(), origin.inDefaultSchema());
        if (selection.isStaged()
                && mappings.values().stream().map(TableOptions::rows).distinct().count() > 1) {
            problems.accept(new Problem(
                    null,
                    "a stage's CD and CCDs of one table hold the same rows",
                    "give each of its mappings the same `where`, `exclude`, `computed` and `script`"));
        }
        Map<String, Table> siblings = new HashMap<>();
        boolean plain = true;
        for (Map.Entry<String, TableOptions> mapping : mappings.entrySet()) {
            TableOptions options = mapping.getValue();
            Rules rules = Rules.of(origin, rowsOf(options, origin), problems);
            Scripts scripts = settings.scriptsOf(options).mapping();
            plain &= rules.recipe().equals(Recipe.NONE) && scripts.isEmpty();
            checkOldRows(rules, options, problems);
            checkCascades(rules, onward, problems);
            if (selection.isStaged()) {
                checkStagedCascades(rules, onward, problems);
            }
            if (siblings.isEmpty() || !selection.isStaged()) {
                siblings.put(
                        mapping.getKey(),
                        new View(rules, options, scripts, settings.scripts().executes(), source, siblings).table);
            }
        }
        return plain ? origin : requireNonNull(siblings.get(""));
    }

    private RowOptions rowsOf(TableOptions options, Table origin) {
        return prefiltered
                ? Delegation.atTarget(options.rows(), origin)
                : Delegation.atCapture(
                        options.rows(),
                        settings.tables().subscribersRows(origin.name(), origin.inDefaultSchema()),
                        origin);
    }

    /** The names that the file excludes from a table or from one of its views, whether or not it has such columns. */
    List<String> excludedFrom(Table table) {
        View view = View.of(table);
        return view != null
                ? view.rules.excluded()
                : settings.tables().mappingsOf(table.name(), table.inDefaultSchema()).values().stream()
                        .flatMap(options -> options.rows().excluded().stream())
                        .toList();
    }

    /** A history would record changes to rows that it never had. */
    private void checkOldRows(Rules rules, TableOptions options, Consumer<Problem> problems) {
        if (!options.kindOrCopy().isCopy()
                && rules.filtersByMoreThanKey()
                && !rules.origin().fullBeforeImages()) {
            problems.accept(source.lackOfBeforeImages(rules.origin(), "`where` on anything but a copy"));
        }
    }

    /** A stage tells its subscribers of a cascade by the columns that it starts from. */
    private static void checkStagedCascades(Rules rules, List<Reference> onward, Consumer<Problem> problems) {
        for (Reference reference : onward) {
            if (rules.placesOf(reference.parentColumns()).contains(-1)) {
                problems.accept(new Problem(
                        null,
                        "the source does not log its cascades into " + reference.child() + ", and a stage needs "
                                + String.join(", ", rules.origin().namesOf(reference.parentColumns()))
                                + " to carry them",
                        "take that out of `exclude` and `computed`"));
            }
        }
    }

    /** The target works out a cascade's rows from the copy, and cannot filter or compute them anew. */
    private static void checkCascades(Rules rules, List<Reference> onward, Consumer<Problem> problems) {
        Table origin = rules.origin();
        for (Reference reference : origin.references()) {
            List<String> columns = origin.namesOf(reference.columns());
            boolean passesOn = !onward.isEmpty()
                    && (rules.where() != null || !rules.recipe().hidden().isEmpty());
            if (passesOn
                    || rules.placesOf(reference.columns()).contains(-1)
                    || (reference.setsColumns() && !Collections.disjoint(columns, rules.read()))) {
                problems.accept(new Problem(
                        null,
                        "the source does not log its cascades from " + reference.parent()
                                + ", and the target cannot work them out from what `where`, `exclude` and `computed` leave",
                        passesOn
                                ? "do without `where` and `exclude` on a table that cascades pass through"
                                : "keep " + String.join(", ", columns) + ", and read it in no expression"));
            }
        }
    }
}

package millrace.engine.view;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.source.Evolution;

/** What has become of a view: what became of its origin, as far as it shows, and any change to its own recipe. */
final class ViewEvolution {
    private final Recipe former;
    private final Recipe recipe;
    private final List<String> excluded;

    /** The hidden columns, under the names that they have after the edits so far. */
    private final Set<String> hidden;

    private final List<Edit> edits = new ArrayList<>();

    private ViewEvolution(Recipe former, Recipe recipe, List<String> excluded) {
        this.former = former;
        this.recipe = recipe;
        this.excluded = excluded;
        this.hidden = new HashSet<>(former.hidden());
    }

    /** The table is a view of the evolution's, or that one itself. */
    static Evolution of(Evolution ofOrigin, Table table, String formerShape, List<String> excluded) {
        View view = View.of(table);
        Recipe former = Recipe.in(formerShape);
        if (view == null && former.equals(Recipe.NONE)) {
            return ofOrigin;
        }
        return new ViewEvolution(former, Recipe.in(table.shape()), excluded)
                .apply(ofOrigin, table, view == null ? Set.of() : view.rules.read());
    }

    private Evolution apply(Evolution ofOrigin, Table table, Set<String> read) {
        differing(former.computed(), recipe.computed()).forEach(column -> edits.add(new Edit.DropColumn(column)));
        ofOrigin.edits().forEach(edit -> take(edit, table));
        if (ofOrigin.loss() != null || ofOrigin.edits().contains(Edit.Redefine.UNTRACED)) {
            refuseUnseenRename(ofOrigin.edits(), table);
        }
        recipe.hidden().stream()
                .filter(column -> !hidden.contains(column))
                .sorted()
                .forEach(column -> edits.add(new Edit.DropColumn(column)));
        List<String> added = Stream.concat(
                        hidden.stream()
                                .filter(column -> !recipe.hidden().contains(column))
                                .sorted(),
                        differing(recipe.computed(), former.computed()))
                .toList();
        added.forEach(column -> edits.add(new Edit.AddColumn(column, null)));
        // Putting columns in order needs them all to be there.
        edits.sort(Comparator.comparing(edit -> edit instanceof Edit.Reorder));
        Evolution evolution =
                new Evolution(ofOrigin.former(), table, edits, ofOrigin.loss(), ofOrigin.lineage(), false);
        if (!added.isEmpty() || !former.where().equals(recipe.where())) {
            return evolution.losing("its `where`, `exclude` or `computed` is not what its copy was made by");
        }
        return ofOrigin.edits().stream().anyMatch(edit -> replaces(edit, read))
                ? evolution.losing("a column that an expression reads is another one now")
                : evolution;
    }

    private static Stream<String> differing(Map<String, String> these, Map<String, String> from) {
        return these.keySet().stream()
                .filter(column -> !Objects.equals(these.get(column), from.get(column)))
                .sorted();
    }

    private void take(Edit edit, Table table) {
        boolean shows = true;
        if (edit instanceof Edit.DropColumn drop) {
            shows = !hidden.remove(drop.name());
        } else if (edit instanceof Edit.RenameColumn rename && hidden.remove(rename.from())) {
            if (isKeptBack(rename.from()) && !isKeptBack(rename.to())) {
                throw ReplicationException.stop(new Problem(
                        table.name(),
                        "its " + nameOf(rename.from()) + " was renamed to " + rename.to(),
                        "add the new name to `exclude`. Nothing is lost"));
            }
            hidden.add(rename.to());
            shows = false;
        } else if (edit instanceof Edit.RenameColumn rename && isReplaced(rename.to())) {
            // The copy's column of that name is the computed one, which stays.
            edits.add(new Edit.DropColumn(rename.from()));
            hidden.add(rename.to());
            shows = false;
        } else if (edit instanceof Edit.AddColumn add && recipe.hidden().contains(add.name())) {
            hidden.add(add.name());
            shows = false;
        } else if (edit instanceof Edit.Retype retype) {
            shows = stays(retype.name());
        } else if (edit instanceof Edit.AllowNull loosened) {
            shows = stays(loosened.name());
        }
        if (shows) {
            edits.add(edit);
        }
    }

    /** Where the log cannot tell, a rename looks like a drop and an add. */
    private void refuseUnseenRename(List<Edit> ofOrigin, Table table) {
        List<String> added = Edit.added(ofOrigin);
        // One that the file keeps back is taken for the new name.
        if (added.isEmpty() || added.stream().anyMatch(this::isKeptBack)) {
            return;
        }
        for (String gone : Edit.dropped(ofOrigin)) {
            if (isKeptBack(gone)) {
                throw ReplicationException.stop(new Problem(
                        table.name(),
                        "its " + nameOf(gone) + " is gone, and may have been renamed to " + String.join(" or ", added),
                        "add the new name to `exclude`, if only for one run. Nothing is lost"));
            }
        }
    }

    /** Whether the file keeps the values of a source's column with this name from the copy. */
    private boolean isKeptBack(String column) {
        return excluded.contains(column) || recipe.computed().containsKey(column);
    }

    private boolean isReplaced(String column) {
        return recipe.hidden().contains(column) && recipe.computed().containsKey(column);
    }

    private String nameOf(String keptBack) {
        return (excluded.contains(keptBack) ? "excluded" : "replaced") + " column " + keptBack;
    }

    private boolean stays(String column) {
        return !hidden.contains(column) && !recipe.hidden().contains(column);
    }

    private static boolean replaces(Edit edit, Set<String> columns) {
        return (edit instanceof Edit.AddColumn add && columns.contains(add.name()))
                || (edit instanceof Edit.RenameColumn rename && columns.contains(rename.to()));
    }
}

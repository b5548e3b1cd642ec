package millrace.stage;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.api.data.Edit;
import millrace.api.data.Facts;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.sql.history.Description;
import millrace.sql.shape.Outline;

/**
 * A feed as one subscriber has it. If either its generation or its token changes, the subscriber has missed something.
 *
 * @param token that of its row in ibmsnap_pruncntl, or empty if there is none
 */
record Shape(String feed, String generation, String token, Description description) {
    static Shape of(Table table) {
        return parse(table.shape());
    }

    static Shape parse(String stored) {
        Facts facts = Facts.parse(stored);
        return new Shape(
                facts.get("feed"),
                facts.get("generation"),
                facts.get("token"),
                facts.has("description") ? Description.parse(facts.get("description")) : Description.NONE);
    }

    /** What has become of the table since it had a former shape. */
    Evolution since(Shape former, TableName formerName, Table table) {
        Description now = description;
        // A copy that was fed by another kind of source has no description.
        Outline then = former.description.fields().isEmpty() ? now.outline() : former.description.outline();
        boolean sameFeed = feed.equals(former.feed);
        List<Edit> edits = sameFeed
                ? now.outline().editsFrom(then)
                : now.outline().byName().editsFrom(then.byName());
        Evolution evolution = new Evolution(formerName, table, edits, null, "", false);
        if (!sameFeed || !generation.equals(former.generation)) {
            return evolution.losing("it was loaded again at the stage");
        }
        if (!token.equals(former.token)) {
            return evolution.losing("its row in ibmsnap_pruncntl was deleted, as it is when `retention` has passed");
        }
        if (now.outline().swapsNames(then) || edits.stream().anyMatch(Edit.Rekey.class::isInstance)) {
            return evolution.losing("its rows cannot be told by their former columns");
        }
        Map<String, Edit.Fill> fills = new HashMap<>();
        now.fields().stream()
                .filter(field -> field.fill() != null)
                .forEach(field -> fills.put(field.name(), requireNonNull(field.fill())));
        return evolution.withLineage("", fills);
    }

    @Override
    public String toString() {
        return new Facts()
                .put("feed", feed)
                .put("generation", generation)
                .put("token", token)
                .put("description", description)
                .toString();
    }
}

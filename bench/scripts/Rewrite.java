import java.util.Locale;
import millrace.api.Change;
import millrace.api.ReplicationScript;

/** Reads and sets one text of every row. Those are in lower case already, so the copy stays equal. */
public class Rewrite implements ReplicationScript {
    @Override
    public void onAfterMapping(Change source, Change target) {
        String column = target.table().equals("events") ? "kind" : target.table().startsWith("items") ? "pad" : null;
        if (column != null && target.after(column) instanceof String text) {
            target.setAfter(column, text.toLowerCase(Locale.ROOT));
        }
    }
}

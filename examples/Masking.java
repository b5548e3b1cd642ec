import millrace.api.Change;
import millrace.api.ReplicationScript;

/** Keeps only the last four digits of each card number, in the load and in the log alike. */
public class Masking implements ReplicationScript {
    private static final String COLUMN = "card_number";

    @Override
    public void onAfterMapping(Change source, Change target) {
        if (target.columns().contains(COLUMN)) {
            target.setAfter(COLUMN, masked(target.after(COLUMN)));
            // A history keeps the old row too, and a table with no key is searched by it.
            if (target.hasBefore(COLUMN)) {
                target.setBefore(COLUMN, masked(target.before(COLUMN)));
            }
        }
    }

    private static String masked(Object number) {
        return number == null ? null : number.toString().replaceAll(".(?=.{4})", "*");
    }
}

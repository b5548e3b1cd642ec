package millrace.engine.diagnose;

import millrace.api.data.Census;
import millrace.api.target.Tally;

/** Why a table needs compensation, and what to do about it. */
public record Verdict(Cause cause, String reason, String remedy) {
    private static final String REFRESH =
            "`millrace refresh` the table, or mend its rows with `millrace verify --repair`";

    /** What lies behind it. */
    public enum Cause {
        WRONG_KEY,
        FAULTY_LOAD,
        OUTSIDE_WRITER,
        KEPT_ROWS,
        CATCHING_UP,
        NONE
    }

    static Verdict on(Evidence evidence) {
        Census atSource = evidence.atSource();
        if (atSource != null && atSource.repeatedKeys() > 0) {
            return wrongKey(
                    evidence,
                    "The key in use is not unique at the source, so different rows overwrite one another at the target.");
        }
        Census atTarget = evidence.atTarget();
        if (evidence.stillCompensates() || (atTarget != null && atTarget.repeatedKeys() > 0)) {
            return fault(evidence);
        }
        if (evidence.catchingUp()) {
            return new Verdict(
                    Cause.CATCHING_UP,
                    "The log is bringing the copy level after a load or a pause, and compensation is part of that.",
                    "wait. It ends at the position " + evidence.history().catchUpUntil());
        }
        return evidence.counts().lasting().total() == 0
                ? new Verdict(Cause.NONE, "It has needed no lasting compensation.", "none is needed")
                : new Verdict(
                        Cause.NONE,
                        "Its lasting compensation is from before it was last loaded or resumed.",
                        "none, if it has been loaded again since. Otherwise " + REFRESH);
    }

    private static Verdict fault(Evidence evidence) {
        Keys keys = evidence.keys();
        Tally lasting = evidence.counts().lasting();
        if (!evidence.otherWriters().isEmpty()) {
            return outsideWriter(evidence, "Something other than Millrace writes to the copy.");
        }
        // Of all compensations, only that of an insert is the first trace of two rows with one key.
        if (lasting.inserts() > 0 && !keys.source().isEmpty() && !keys.inUse().containsAll(keys.source())) {
            return wrongKey(
                    evidence,
                    "Inserts find their key taken, and the source does not keep the key in use unique, though it is so now.");
        }
        if (evidence.keepsRows() && lasting.inserts() == lasting.total() && lasting.inserts() > 0) {
            return new Verdict(
                    Cause.KEPT_ROWS,
                    "Only inserts are compensated, and its script keeps deleted rows. A key that is used again overwrites its kept row.",
                    "none, unless you need both rows. A history (`kind: ccd`) keeps them");
        }
        return switch (evidence.history().origin()) {
            case LOADED ->
                outsideWriter(
                        evidence,
                        "Millrace loaded the table at an exact position, so something else has changed its rows since.");
            case NOT_LOADED ->
                new Verdict(
                        Cause.FAULTY_LOAD,
                        "Millrace did not load the table, and it still disagrees now that it has caught up. Its load was"
                                + " incomplete, older than the start of the replication, or made with no pause.",
                        "load it again between `pause` and `resume`, or " + REFRESH);
            case UNKNOWN ->
                outsideWriter(evidence, "Something else has changed its rows, unless they came from a faulty load.");
        };
    }

    private static Verdict outsideWriter(Evidence evidence, String reason) {
        String alsoTheKey = evidence.keys().differences().isEmpty() ? "" : correctKey(evidence.keys()) + ". Then ";
        return new Verdict(
                Cause.OUTSIDE_WRITER, reason, alsoTheKey + "keep other writers from the copy, and " + REFRESH);
    }

    private static Verdict wrongKey(Evidence evidence, String reason) {
        return new Verdict(Cause.WRONG_KEY, reason, correctKey(evidence.keys()) + ". Then " + REFRESH);
    }

    private static String correctKey(Keys keys) {
        if (!keys.configured().isEmpty()) {
            return "correct the key: "
                    + (keys.source().isEmpty()
                            ? "name columns that are unique under `key`, or take `key` out"
                            : "write `key: [" + String.join(", ", keys.source()) + "]`");
        }
        return "correct the key: "
                + (keys.source().isEmpty()
                        ? "give the target a primary key that is unique at the source, or none"
                        : "make (" + String.join(", ", keys.source()) + ") the target's primary key");
    }
}

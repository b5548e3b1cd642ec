package millrace.api.data;

/** Which of a table's changes give only a key's last state, and say nothing of whether a copy has its row. Each includes the one before. */
public enum Netting {
    NONE,
    /** As behind a filter that has no old rows. */
    UPDATES_AND_DELETES,
    /** As from a condensed CCD, where an insert may stand for a delete too. */
    ALL;

    public Netting or(Netting other) {
        return compareTo(other) >= 0 ? this : other;
    }
}

package millrace.api;

/** What a {@link Change} does to its row. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE
}

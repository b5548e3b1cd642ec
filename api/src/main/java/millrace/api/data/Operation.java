package millrace.api.data;

/** What happened to a row. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE
}

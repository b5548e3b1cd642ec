package millrace.api.data;

/** A source transaction, shared by its changes. The commit time is by the source's clock. */
public record Transaction(long id, long commitEpochMicros) {
/** For rows that come from no transaction, such as loaded ones. */
public static final Transaction NONE = new Transaction(0, 0);
}

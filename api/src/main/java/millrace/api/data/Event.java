package millrace.api.data;

/** What a log says: each transaction's changes and truncations in order, then its commit. */
public sealed interface Event permits RowChange, Truncation, Commit {}

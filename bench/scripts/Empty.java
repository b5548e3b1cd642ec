import millrace.api.ReplicationScript;

/** Overrides no event. */
public class Empty implements ReplicationScript {}

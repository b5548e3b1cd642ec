package millrace.engine.share;

/** A replication's claim on its process. Each has twice the weight of the one before. */
public enum Priority {
    LOW(1),
    NORMAL(2),
    HIGH(4);

    final int weight;

    Priority(int weight) {
        this.weight = weight;
    }
}

package millrace.api;

/** A row that both sides of a two-way replication changed before either change reached the other. */
public interface Conflict {
    /** The change at the file's source. */
    Change source();

    /** The change at its target. */
    Change target();

    /** Makes one of the two stand at both sides. */
    void resolve(Change winner);
}

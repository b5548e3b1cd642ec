package millrace.api.connector;

/**
 * What a replication needs of its source.
 *
 * @param sameEngine only a target of the same engine may be given cells that their types cannot read
 * @param values whether a script or an expression may read any cell all the same
 * @param log if not, the source's tables are only loaded, and it sets up nothing and asks for no privilege but to read them
 */
public record Needs(boolean sameEngine, boolean values, boolean log) {
    /** Those of a plain mirror. */
    public static Needs ofMirror(boolean sameEngine) {
        return new Needs(sameEngine, false, true);
    }
}

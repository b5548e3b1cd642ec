package millrace.postgres.catalog;

/**
 * A column.
 *
 * @param generated {@code s} for stored, {@code v} for virtual, or a space
 * @param filledByDefault whether an insert may leave it out
 * @param looseCollation whether its collation takes some different strings for equal
 * @param version changes whenever its row in the catalog does
 */
public record Attribute(
        long relation,
        int number,
        String name,
        long type,
        int modifier,
        String declaration,
        boolean notNull,
        char generated,
        boolean alwaysIdentity,
        boolean filledByDefault,
        boolean looseCollation,
        String version) {

    public boolean isGenerated() {
        return generated != ' ';
    }
}

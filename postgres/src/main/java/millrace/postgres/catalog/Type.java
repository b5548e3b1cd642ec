package millrace.postgres.catalog;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A data type.
 *
 * @param name how SQL names it, with no modifier
 * @param kind {@code pg_type.typtype}
 * @param category {@code pg_type.typcategory}
 * @param array the type of an array of it, or 0 if it is an array
 * @param parts the types that its values are made of. A domain has just its base type.
 * @param modifier a domain's modifier of its base type
 * @param structure a composite's fields, or the base of a domain or a range, as SQL declares them
 * @param labels an enum's, in their order
 * @param equality its equality operator, named so that no search path is needed
 */
public record Type(
        long oid,
        String name,
        String catalogName,
        char kind,
        char category,
        long array,
        boolean hasBinaryForm,
        List<Long> parts,
        int modifier,
        String structure,
        List<Label> labels,
        String equality) {

    /** Types below this number have it on every server. */
    private static final long FIRST_UNFIXED_OID = 10_000;

    /** The version changes whenever the label is renamed. */
    public record Label(String number, String version, String text) {}

    public Set<String> labelTexts() {
        return labels.stream().map(Label::text).collect(Collectors.toSet());
    }

    public boolean isBuiltIn() {
        return oid < FIRST_UNFIXED_OID;
    }

    /** Whether its binary form is an object's number, which means nothing in another database. */
    public boolean isObjectReference() {
        return isBuiltIn() && catalogName.startsWith("reg");
    }
}

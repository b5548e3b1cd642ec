package millrace.mysql.catalog;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column.
 *
 * @param typeName its type with no size, as in {@code int}
 * @param columnType its type in full, as in {@code int(10) unsigned}
 * @param length a text's characters, a binary's bytes, or a number's digits or bits
 * @param scale the digits after the point, or -1 if its type has none or does not fix them
 * @param charset empty if it holds no text, as is its collation
 * @param primary whether it is in the primary key, or in the unique index that the server takes for one
 * @param defaultValue as the information schema spells it
 * @param extra the information schema's remarks, in lower case
 * @param expression what a generated column is computed by
 */
public record Attribute(
        String name,
        String typeName,
        String columnType,
        long length,
        long bytes,
        int scale,
        String charset,
        String collation,
        boolean nullable,
        boolean primary,
        @Nullable String defaultValue,
        String extra,
        String expression) {
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");

    /** Its type as a new column would declare it. */
    public String declaration() {
        return columnType + (collation.isEmpty() ? "" : " COLLATE " + collation);
    }

    public boolean isInteger() {
        return typeName.endsWith("int") && !typeName.endsWith("point");
    }

    public boolean isUnsigned() {
        return !hasLabels() && columnType.contains("unsigned");
    }

    public boolean hasLabels() {
        return typeName.equals("enum") || typeName.equals("set");
    }

    public boolean isVirtual() {
        return extra.contains("virtual generated");
    }

    public boolean isGenerated() {
        return isVirtual() || extra.contains("stored generated");
    }

    public boolean needsValue() {
        return !nullable && defaultValue == null && !extra.contains("auto_increment");
    }

    /** Even a strict server fills such an ENUM in. The catalog has a question mark for each character that it cannot spell. */
    public boolean defaultsToFirstLabel() {
        return typeName.equals("enum")
                && needsValue()
                && !isGenerated()
                && !labels().get(0).contains("?");
    }

    /** Those of an ENUM or a SET, in order. */
    public List<String> labels() {
        return LABEL.matcher(columnType)
                .results()
                .map(label -> label.group(1).replace("''", "'").translateEscapes())
                .toList();
    }

    /** See {@link ColumnType#collation()}. A CHAR keeps no space at its end, so padding cannot confuse two of its values. */
    public String looseCollation() {
        boolean exact = collation.endsWith("_nopad_bin")
                || collation.endsWith("_0900_bin")
                || hasLabels()
                || (typeName.equals("char") && collation.endsWith("_bin"));
        return exact ? "" : collation;
    }
}

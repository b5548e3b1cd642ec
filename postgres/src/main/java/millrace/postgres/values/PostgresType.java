package millrace.postgres.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import millrace.api.data.ColumnType;
import millrace.api.data.Irregular;
import millrace.api.data.ValueType;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Type;
import millrace.postgres.catalog.Types;
import millrace.sql.values.Holder;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column at a PostgreSQL source, and the form in which its cells travel.
 *
 * @param baseDeclaration the declaration with every domain looked through
 * @param base the type that holds its values
 * @param entry how the base is read, if it has a Java form
 * @param structures how each user-defined type inside the base is built, by name
 * @param asText whether cells hold the type's text form. Otherwise they hold its binary form.
 * @param logged false for a generated column that the log leaves absent
 * @param looseEquality whether it takes some different strings for equal
 * @param infiniteIntervals whether a value may be or hold an infinite interval
 * @param localeRules those of the source that its values are computed by: see {@link millrace.postgres.catalog.Locales}
 */
public record PostgresType(
        long oid,
        int modifier,
        String declaration,
        String baseDeclaration,
        int baseModifier,
        Type base,
        TypeTable.@Nullable Entry entry,
        Map<String, String> structures,
        boolean asText,
        boolean logged,
        boolean looseEquality,
        boolean infiniteIntervals,
        List<String> localeRules)
        implements ColumnType {

    private static final String STANDARD = "postgresql:";
    private static final Set<String> ONE_SPELLING = Set.of(
            "bool",
            "int2",
            "int4",
            "int8",
            "oid",
            "uuid",
            "text",
            "varchar",
            "bytea",
            "date",
            "time",
            "timestamp",
            "timestamptz");
    private static final Set<String> ONE_SPELLING_IF_SIZED = Set.of("numeric", "bpchar");

    public static PostgresType of(Attribute column, Types types, boolean asText, boolean logged) {
        return of(column, types, asText, logged, List.of());
    }

    private static PostgresType of(
            Attribute column, Types types, boolean asText, boolean logged, List<String> localeRules) {
        Type base = types.base(column.type());
        Map<String, String> structures = new HashMap<>();
        for (Type part : types.closure(base.oid())) {
            if (!part.isBuiltIn()) {
                structures.put(part.name(), part.structure());
            }
        }
        return new PostgresType(
                column.type(),
                column.modifier(),
                column.declaration(),
                types.baseDeclaration(column),
                types.baseModifier(column),
                base,
                TypeTable.find(base),
                structures,
                asText,
                logged,
                column.looseCollation() || base.catalogName().equals("citext"),
                types.hasInfiniteIntervals()
                        && types.closure(base.oid()).stream()
                                .anyMatch(part ->
                                        part.isBuiltIn() && part.catalogName().equals("interval")),
                localeRules);
    }

    /** As a log that is read in {@code binary}, or else as text, has it. */
    public static PostgresType inLog(
            Attribute column, Types types, boolean binary, boolean logged, List<String> localeRules) {
        return of(column, types, !binary || !types.base(column.type()).hasBinaryForm(), logged, localeRules);
    }

    /** Decodes a value's text form, whichever form its cells have. */
    public Object readText(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return entry == null ? text : entry.text().read(bytes, 0, bytes.length);
    }

    /** The SQL for a value of this type in the form of its cells. Only concat calls the output function, as the log does. */
    public String cellOf(String value) {
        return asText ? "CASE num_nulls(" + value + ") WHEN 0 THEN concat(" + value + ") END" : value;
    }

    /** A scale that is negative, or greater than the precision, becomes digits. */
    @Override
    public ValueType portable() {
        // A label is a name, which has at most 63 bytes.
        ValueType type = entry != null
                ? entry.portable().apply(baseModifier)
                : base.kind() == 'e' ? ValueType.text(63) : ValueType.TEXT;
        return type.kind() != ValueType.Kind.DECIMAL
                ? type
                : ValueType.decimal(
                        Math.max(type.size() - Math.min(type.scale(), 0), type.scale()), Math.max(type.scale(), 0));
    }

    @Override
    public String collation() {
        return looseEquality ? "nondeterministic" : "";
    }

    @Override
    public String standardDeclaration() {
        return base.isBuiltIn() ? STANDARD + baseDeclaration : "";
    }

    /** The declaration of any column's type here, if it has a standard one. */
    public static Optional<String> standardOf(ColumnType type) {
        return Optional.of(type.standardDeclaration())
                .filter(declared -> declared.startsWith(STANDARD))
                .map(declared -> declared.substring(STANDARD.length()));
    }

    @Override
    public byte @Nullable [] spell(Object value) {
        Object held = value instanceof Irregular && asText
                ? value
                : Holder.ofCell(portable()).hold(value);
        if (held instanceof String text && base.catalogName().equals("bpchar")) {
            held = text + " ".repeat((int) Math.max(0, portable().size() - text.codePointCount(0, text.length())));
        }
        if (held == null) {
            return null;
        }
        return readsAsText() ? Texts.printAsPostgres(held).getBytes(UTF_8) : TypeTable.binary(base, held);
    }

    /** If not, a cell is read as its text, or for a PostgreSQL target perhaps as its bytes. */
    public boolean hasJavaForm() {
        return base.kind() == 'e' || entry != null;
    }

    @Override
    public boolean hasOneSpelling() {
        if (looseEquality || !base.isBuiltIn()) {
            return base.kind() == 'e';
        }
        return ONE_SPELLING.contains(base.catalogName())
                || (ONE_SPELLING_IF_SIZED.contains(base.catalogName()) && baseDeclaration.contains("("));
    }

    @Override
    public boolean keepsTexts() {
        return base.kind() == 'e'
                || base.category() == 'S'
                || (base.isBuiltIn() && base.catalogName().equals("json"));
    }

    /** The cast that looks through a domain, if it is one. */
    public String toBase() {
        return oid == base.oid() ? "" : "::" + base.name();
    }

    /** Whether a cell is valid as the binary form of {@code text}. An enum's binary form is its label. */
    public boolean readsAsText() {
        return asText || base.kind() == 'e';
    }

    @Override
    public Object read(byte[] bytes, int offset, int length) {
        if (readsAsText()) {
            return entry == null
                    ? new String(bytes, offset, length, UTF_8)
                    : entry.text().read(bytes, offset, length);
        }
        ByteBuffer value = ByteBuffer.wrap(bytes, offset, length).slice();
        return entry == null ? TypeTable.bytes(value) : entry.binary().apply(value);
    }
}

package millrace.postgres.target;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import millrace.api.connector.Problem;
import millrace.api.data.Bytes;
import millrace.api.data.ColumnType;
import millrace.api.data.Irregular;
import millrace.api.data.Portable;
import millrace.api.data.Table;
import millrace.api.data.ValueType;
import millrace.api.target.Destination.Trait;
import millrace.api.target.Mapping;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.catalog.Relation;
import millrace.postgres.catalog.Type;
import millrace.postgres.session.Quote;
import millrace.postgres.values.PostgresType;
import millrace.postgres.values.Receiver;
import millrace.postgres.values.TypeTable;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.HeldIndex;
import millrace.sql.match.HeldTable;
import millrace.sql.match.Match;
import millrace.sql.match.Naming;
import millrace.sql.match.Written;
import millrace.sql.values.Holder;

/** Works out how each of a source table's columns is written to a PostgreSQL table that exists. */
final class TableMatch {
    /** Categories whose types can be hashed and compared: numbers, strings, times and enums. */
    private static final String PROBE_CATEGORIES = "NSDE";

    /** Categories that refuse a text which they would change: enums, and network addresses. */
    private static final String STRICT_CATEGORIES = "EI";

    /** Types whose binary forms give the same values as their texts, and sooner. */
    private static final Set<String> READ_IN_BINARY =
            Set.of("int2", "int4", "int8", "bytea", "text", "varchar", "uuid", "timestamp", "timestamptz");

    private final Mapping mapping;
    private final Table table;
    private final Relation relation;
    private final Catalog catalog;
    private final Conversions conversions;
    private final List<Problem> problems;
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();
    private final Map<Integer, BiConsumer<Bytes, Object>> writers = new HashMap<>();

    /** Adds what it finds wrong to {@code problems}. */
    TableMatch(Mapping mapping, Relation relation, Catalog catalog, Conversions conversions, List<Problem> problems) {
        this.mapping = mapping;
        this.table = mapping.table();
        this.relation = relation;
        this.catalog = catalog;
        this.conversions = conversions;
        this.problems = problems;
        catalog.attributes(relation).forEach(attribute -> attributes.put(attribute.name(), attribute));
    }

    TargetTable match(Naming naming, Dependents dependents, boolean mayTruncate) throws SQLException {
        Copy copy = new Match(mapping, held(dependents), naming, problems)
                .copy(
                        index -> declaration(table.columns().get(index).type()),
                        TableMatch::adapt,
                        UnaryOperator.identity());
        List<TargetColumn> columns = new ArrayList<>();
        for (Written column : copy.columns()) {
            column(column).ifPresent(columns::add);
        }
        return new TargetTable(
                copy,
                relation,
                columns,
                writers.isEmpty() ? null : new Transcoder(copy, writers),
                InfiniteIntervals.of(copy, catalog.types()),
                isSweepable(copy.destination().key(), columns),
                mayTruncate && !dependents.isReferenced(relation),
                dependents.defers(relation),
                dependents.cascades(relation));
    }

    private static String declaration(ColumnType type) {
        return type instanceof PostgresType ? type.declaration() : TypeTable.declare(type.portable());
    }

    private HeldTable held(Dependents dependents) {
        List<HeldColumn> columns = new ArrayList<>();
        for (Attribute attribute : attributes.values()) {
            PostgresType type = typeOf(attribute);
            Receiver receiver = receiver(attribute.name(), type);
            columns.add(new HeldColumn(
                    attribute.name(),
                    attribute.declaration(),
                    attribute.isGenerated(),
                    !attribute.filledByDefault(),
                    type.collation(),
                    receiver.holder(),
                    receiver.asText() ? "?::" + type.base().name() : "?",
                    false,
                    Set.of()));
        }
        List<HeldIndex> indexes = new ArrayList<>();
        catalog.indexes(relation)
                .forEach(index -> indexes.add(new HeldIndex(
                        index.name(), List.copyOf(index.columns()), index.primary(), true, index.plain())));
        dependents.indexes(relation).forEach(index -> indexes.add(new HeldIndex("", index, false, false, true)));
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        if (dependents.isLinked(relation)) {
            traits.add(Trait.LINKED);
        } else if (dependents.triggers(relation).isEmpty()) {
            traits.add(Trait.REPLACEABLE);
        }
        if (dependents.isDeletedByCascade(relation)) {
            traits.add(Trait.DELETED_BY_CASCADE);
        }
        return new HeldTable(
                relation.name(),
                String.valueOf(relation.oid()),
                columns,
                indexes,
                dependents.enforcedParents(relation),
                traits,
                List.of());
    }

    /** The server judges PostgreSQL's own values. The holder only finds those that are plainly unfit, to make them NULL. */
    private static HeldColumn adapt(HeldColumn column, ColumnType source) {
        if (!(source instanceof PostgresType own)) {
            return column;
        }
        Holder special = value -> value instanceof Irregular
                        || (value instanceof Number number
                                && !(value instanceof BigDecimal)
                                && !Double.isFinite(number.doubleValue()))
                ? value
                : null;
        boolean unjudged = own.declaration().equals(column.declaration()) || !own.hasJavaForm();
        return column.taking(unjudged ? value -> value : column.holder().or(special), column.parameter(), unjudged);
    }

    private static boolean isSweepable(List<Integer> key, List<TargetColumn> columns) {
        return key.size() == 1
                && columns.stream()
                        .allMatch(column -> column.check() == null
                                && (column.index() != key.get(0)
                                        || Set.of("integer", "bigint").contains(column.wire())));
    }

    private Optional<TargetColumn> column(Written column) throws SQLException {
        Attribute attribute = requireNonNull(attributes.get(column.column().name()));
        PostgresType ours = typeOf(attribute);
        String retype = "at the target, ALTER TABLE " + Quote.name(relation.name()) + " ALTER " + column.name()
                + " TYPE " + declaration(column.type());
        if (column.inKey() && column.isLooser()) {
            problem(
                    "the target's key column " + attribute.name() + " takes keys for equal that differ at the source",
                    retype + ", with a deterministic collation");
        }
        if (column.inKey() && !mapping.key().isEmpty() && !conversions.hasEquality(ours)) {
            problem(
                    "its `key` names " + attribute.name() + ", whose type " + ours.declaration() + " has no equality",
                    "name other columns");
        }
        Optional<Conversions.Conversion> conversion;
        if (column.type() instanceof PostgresType type) {
            if (!type.logged()) {
                problem(
                        "the log leaves out the generated column " + attribute.name(),
                        mapping.table().kind().isCopy()
                                ? "have the copy generate it too, if need be by creating that yourself, or `exclude` it"
                                : "`exclude` it, or keep this table or stage in another engine, for which the source computes it");
            }
            conversion = conversions.between(type, attribute);
        } else {
            conversion = Optional.of(fromAnotherEngine(column, ours));
        }
        if (conversion.isEmpty()) {
            problem(
                    "the column " + attribute.name() + " is " + column.type().declaration()
                            + " at the source, and the target has no such type, or defines it otherwise",
                    "define the type at the target as at the source, and " + retype);
        }
        return conversion.map(how -> new TargetColumn(
                column.index(),
                column.name(),
                attribute.declaration(),
                how.wire(),
                how.cast(),
                how.check(),
                "t." + column.name() + ours.toBase(),
                ours.base().equality(),
                attribute.alwaysIdentity(),
                probeRank(attribute, ours.base()),
                PostgresType.of(
                        attribute,
                        catalog.types(),
                        !(ours.base().isBuiltIn()
                                && READ_IN_BINARY.contains(ours.base().catalogName())),
                        true)));
    }

    private Conversions.Conversion fromAnotherEngine(Written column, PostgresType ours) {
        Receiver receiver = receiver(column.column().name(), ours);
        writers.put(column.index(), receiver.writer());
        if (!receiver.asText()) {
            return new Conversions.Conversion(ours.base().name(), "", null);
        }
        boolean strict = STRICT_CATEGORIES.indexOf(ours.base().category()) >= 0
                || takesAnySpelling(column.column().name(), ours);
        boolean money = ours.base().catalogName().equals("money");
        return new Conversions.Conversion(
                "text",
                "::" + ours.baseDeclaration(),
                strict
                        ? null
                        : money
                                ? new TargetColumn.RoundTrip("::numeric", "::numeric", true)
                                : new TargetColumn.RoundTrip("", "", false));
    }

    private Receiver receiver(String column, PostgresType type) {
        if (takesAnySpelling(column, type)) {
            return Receiver.ofAnyText();
        }
        boolean padded = mapping.table().columns().stream()
                .anyMatch(source -> source.type().equals(Portable.MAYBE_PADDED)
                        && mapping.nameOf(source.name()).equals(column));
        return padded ? Receiver.ofPadded(type) : Receiver.of(type);
    }

    /** A type with a size or a precision would round a value as well as respell it. */
    private boolean takesAnySpelling(String column, PostgresType type) {
        ValueType held = type.portable();
        return mapping.readBack().contains(column)
                && type.baseModifier() < 0
                && held.size() == 0
                && (held.kind() == ValueType.Kind.TEXT || held.kind() == ValueType.Kind.DECIMAL);
    }

    private int probeRank(Attribute attribute, Type type) {
        boolean comparable = type.kind() == 'e'
                || (type.isBuiltIn()
                        && (PROBE_CATEGORIES.indexOf(type.category()) >= 0
                                || type.catalogName().equals("uuid")));
        if (!comparable) {
            return 0;
        }
        return catalog.indexes(relation).stream()
                        .anyMatch(index -> index.columns().contains(attribute.name()))
                ? 2
                : 1;
    }

    private PostgresType typeOf(Attribute attribute) {
        return PostgresType.of(attribute, catalog.types(), false, true);
    }

    private void problem(String cause, String remedy) {
        problems.add(new Problem(table.name(), cause, remedy));
    }
}

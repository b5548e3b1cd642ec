package millrace.sql.match;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.api.connector.Problem;
import millrace.api.data.Column;
import millrace.api.data.ColumnType;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.api.target.Destination.Trait;
import millrace.api.target.Mapping;

/** Matches a source table's columns and key with those of a target table that exists. */
public final class Match {
    /** The remedy for a table that is too wide for the target. */
    public static final String NARROW =
            "leave some columns out with `exclude` under `tables`, or divide them among several mappings";

    private final Mapping mapping;
    private final Table table;
    private final HeldTable held;
    private final Naming naming;
    private final List<Problem> problems;

    /** The source's index for each of the target's columns that it has, by the target's name. */
    private final Map<String, Integer> sources = new HashMap<>();

    private final Map<Integer, HeldColumn> targets = new HashMap<>();

    /** Adds what it finds wrong to {@code problems}. */
    public Match(Mapping mapping, HeldTable held, Naming naming, List<Problem> problems) {
        this.mapping = mapping;
        this.table = mapping.table();
        this.held = held;
        this.naming = naming;
        this.problems = problems;
        Map<String, HeldColumn> byName = new HashMap<>();
        held.columns().forEach(column -> byName.put(naming.columnFold().apply(column.name()), column));
        for (int index = 0; index < table.columns().size(); index++) {
            HeldColumn column = byName.get(naming.columnFold().apply(naming.column(mapping, index)));
            if (column != null) {
                sources.put(column.name(), index);
                targets.put(index, column);
            }
        }
    }

    /** The destination of a table that the target lacks, or cannot use. */
    public static Destination unmatched(Mapping mapping, TableName name, String incarnation) {
        List<Integer> key = mapping.key().isEmpty() ? mapping.table().key() : mapping.key();
        return new Destination(mapping, name, incarnation, key, List.of(), Set.of(), Set.of());
    }

    /**
     * Pairs the columns, and chooses the key.
     *
     * @param declare the target's type for one of the source's columns
     * @param adapt lets the dialect write a column in a way that suits the source's type
     * @param respell gives the name of a parent as its own destination spells it
     */
    public Copy copy(
            IntFunction<String> declare,
            BiFunction<HeldColumn, ColumnType, HeldColumn> adapt,
            UnaryOperator<TableName> respell) {
        held.objections().forEach(objection -> problem(objection.cause(), objection.remedy()));
        List<Integer> key = key();
        List<Written> columns = new ArrayList<>();
        for (int index = 0; index < table.columns().size(); index++) {
            HeldColumn column = targets.get(index);
            ColumnType type = table.columns().get(index).type();
            if (column == null) {
                problem(
                        "the target's table has no column " + mapping.nameOf(index),
                        alter("ADD " + naming.quote(naming.column(mapping, index)) + " " + declare.apply(index))
                                + "; and if it has been loaded, `millrace refresh` it");
            } else if (!column.generated()) {
                columns.add(new Written(
                        index, type, adapt.apply(column, type), naming.quote(column.name()), key.contains(index)));
            } else if (!table.columns().get(index).generated()) {
                problem(
                        "the target computes the column " + column.name() + ", and the source does not",
                        "make it a plain column at the target");
            }
        }
        List<HeldColumn> others = others();
        problems.addAll(unlikeCascades(
                table,
                index -> targets.containsKey(index) && !isGenerated(index)
                        ? requireNonNull(targets.get(index)).collation()
                        : "none"));
        Destination destination = new Destination(
                mapping,
                naming.place(mapping),
                held.incarnation(),
                key,
                uniqueColumns(key),
                held.parents().stream().map(respell).collect(Collectors.toSet()),
                traits(others, columns));
        boolean keyIsUnique = held.indexes().stream()
                .anyMatch(index -> index.unique() && index.plain() && isWithin(index.columns(), key));
        boolean keyIsIndexed = keyIsUnique || held.indexes().stream().anyMatch(index -> startsWith(index, key));
        boolean keyIsPrimary = held.indexes().stream()
                .anyMatch(index -> index.primary() && indexesOf(index.columns()).containsAll(key));
        return new Copy(
                destination, held, naming.quote(held.name()), columns, others, keyIsUnique, keyIsIndexed, keyIsPrimary);
    }

    private List<HeldColumn> others() {
        List<HeldColumn> others = held.columns().stream()
                .filter(column -> !column.generated() && !sources.containsKey(column.name()))
                .toList();
        for (HeldColumn other : others) {
            if (other.needsValue()) {
                problem(
                        "the target's column " + other.name() + " needs a value, and the source has none",
                        "at the target, give it a default or DROP NOT NULL");
            }
        }
        return others;
    }

    private Set<Trait> traits(List<HeldColumn> others, List<Written> columns) {
        Set<Trait> traits = new HashSet<>(held.traits());
        if (!others.isEmpty()) {
            traits.remove(Trait.REPLACEABLE);
        }
        if (columns.stream()
                .filter(Written::inKey)
                .allMatch(column ->
                        column.column().collation().isEmpty() && column.type().hasOneSpelling())) {
            traits.add(Trait.EXACT_KEY);
        }
        if (naming.tableFold().apply("A").equals(naming.tableFold().apply("a"))) {
            traits.add(Trait.CASELESS_NAME);
        }
        return traits;
    }

    /** The user's key. Else the target's primary key, if the log always gives its old value. Else the source's key. */
    private List<Integer> key() {
        if (!mapping.key().isEmpty()) {
            mapping.key().stream()
                    .filter(this::isGenerated)
                    .forEach(index -> problem(
                            "its `key` names " + mapping.nameOf(index) + ", which the target computes",
                            "name other columns"));
            return mapping.key();
        }
        for (HeldIndex index : held.indexes()) {
            if (index.primary() && index.plain() && sources.keySet().containsAll(index.columns())) {
                List<Integer> columns = indexesOf(index.columns());
                if (columns.stream().noneMatch(this::isGenerated)
                        && ((table.fullBeforeImages() && !table.hasNetChanges())
                                || table.key().containsAll(columns))) {
                    return columns;
                }
            }
        }
        if (table.key().stream().noneMatch(this::isGenerated)) {
            return table.key();
        }
        if (!table.fullBeforeImages()) {
            problem(
                    "its key has a generated column",
                    "make it a plain column at the target, or have the source log whole old rows, as by REPLICA IDENTITY FULL");
        }
        return List.of();
    }

    private List<Integer> uniqueColumns(List<Integer> key) {
        Set<Integer> columns = new TreeSet<>();
        for (HeldIndex index : held.indexes()) {
            if (!index.unique()) {
                continue;
            }
            if (!index.plain()
                    || held.columns().stream()
                            .anyMatch(column ->
                                    column.generated() && index.columns().contains(column.name()))) {
                // An expression or a condition may depend on any column.
                return IntStream.range(0, table.columns().size()).boxed().toList();
            }
            if (key.isEmpty() || !indexesOf(index.columns()).containsAll(key)) {
                columns.addAll(indexesOf(index.columns()));
            }
        }
        return List.copyOf(columns);
    }

    /** The problem, if any, of a table that is yet to be created at a target whose tables have at most so many columns. */
    public static List<Problem> tooWide(Mapping mapping, int mostColumns) {
        int columns = mapping.table().columns().size();
        return columns <= mostColumns
                ? List.of()
                : List.of(new Problem(
                        mapping.table().name(),
                        "it needs " + columns + " columns at the target, whose tables have at most " + mostColumns,
                        NARROW));
    }

    /** The problems of a table that is yet to be created with these collations. */
    public static List<Problem> unlikeCascades(Mapping mapping, Function<ColumnType, String> collations) {
        return unlikeCascades(
                mapping.table(),
                index -> collations.apply(mapping.table().columns().get(index).type()));
    }

    /** The target finds the rows of a cascade by their foreign key, so it has to compare that as the source does. */
    private static List<Problem> unlikeCascades(Table table, IntFunction<String> collations) {
        List<Problem> problems = new ArrayList<>();
        for (Reference reference : table.references()) {
            for (int index : reference.columns()) {
                Column column = table.columns().get(index);
                if (!collations.apply(index).equals(column.type().collation())) {
                    problems.add(
                            new Problem(
                                    table.name(),
                                    "the source does not log its cascades from " + reference.parent()
                                            + ", and the target cannot work them out, since it compares "
                                            + column.name() + " in another way",
                                    "give that column and its parent's a binary collation with no padding, or one collation at both ends; or leave the table out"));
                }
            }
        }
        return problems;
    }

    private boolean startsWith(HeldIndex index, List<Integer> key) {
        return index.plain()
                && !key.isEmpty()
                && index.columns().size() >= key.size()
                && isWithin(index.columns().subList(0, key.size()), key);
    }

    private boolean isWithin(List<String> names, List<Integer> key) {
        return names.stream().allMatch(name -> key.contains(sources.getOrDefault(name, -1)));
    }

    private boolean isGenerated(int index) {
        HeldColumn column = targets.get(index);
        return column != null && column.generated();
    }

    private List<Integer> indexesOf(List<String> names) {
        return names.stream()
                .map(sources::get)
                .filter(Objects::nonNull)
                .sorted()
                .toList();
    }

    private String alter(String action) {
        return "at the target, ALTER TABLE " + naming.quote(held.name()) + " " + action;
    }

    private void problem(String cause, String remedy) {
        problems.add(new Problem(table.name(), cause, remedy));
    }
}

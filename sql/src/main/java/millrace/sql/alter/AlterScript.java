package millrace.sql.alter;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import millrace.api.data.ColumnType;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.ValueType;
import millrace.api.target.Alterer;
import millrace.api.target.Mapping;
import millrace.sql.match.Blueprint;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldIndex;
import millrace.sql.match.Naming;

/** The statements that take a copy through some edits. What the copy has taken already is passed over. */
public final class AlterScript {
    private static final Pattern UNQUOTED = Pattern.compile("^[^'\"]*|[^'\"]*$");

    private final Grammar grammar;
    private final Naming naming;
    private final Copy copy;
    private final Mapping mapping;
    private final boolean created;
    private final boolean keepsRows;
    private final List<String> names;
    private final List<String> types;

    /** The copy's columns and their types as the statements so far leave them, by their folded names. */
    private final Map<String, String> columns = new HashMap<>();

    private final Set<HeldIndex> indexes;
    private final List<String> statements = new ArrayList<>();
    private final List<String> addedBefore = new ArrayList<>();
    private final List<Edit.RenameColumn> renames = new ArrayList<>();
    private boolean exact = true;
    private boolean needsKey;
    private final boolean shared;

    /** {@code types} has the target's for each of the table's columns. Unless it keeps rows, new columns start as NULL. */
    public AlterScript(Grammar grammar, Copy copy, Alterer.Rework rework, List<String> types, boolean keepsRows) {
        this.grammar = grammar;
        this.naming = grammar.naming();
        this.copy = copy;
        this.mapping = rework.destination().mapping();
        this.created = rework.created();
        this.keepsRows = keepsRows;
        this.names = mapping.table().columnNames();
        this.types = types;
        this.shared = rework.edits().contains(new Edit.Shared());
        this.indexes = new LinkedHashSet<>(copy.held().indexes());
        copy.held()
                .columns()
                .forEach(column -> columns.put(naming.columnFold().apply(column.name()), column.declaration()));
        rework.edits().forEach(this::take);
        // An earlier try may have ended between a drop and the add that its rename stood for.
        names.stream().filter(name -> !columns.containsKey(folded(name))).forEach(name -> {
            exact = false;
            add(new Edit.AddColumn(name, null));
        });
        if (needsKey) {
            alter(grammar.addKey(new Blueprint(mapping, naming).primaryKey()));
        }
    }

    public List<String> statements() {
        return statements;
    }

    /** Each column that they rename, in order. That includes one which makes way for another. */
    public List<Edit.RenameColumn> renames() {
        return renames;
    }

    /** The new columns that the copy has already, quoted. */
    public List<String> addedBefore() {
        return addedBefore;
    }

    /** Whether they leave every row as the source's edits did, provided that those columns hold only NULL. */
    public boolean isExact() {
        return exact;
    }

    private void take(Edit edit) {
        if (edit instanceof Edit.DropUnique unique) {
            dropIndexes(index -> index.unique() && !index.primary() && isOn(index, unique.columns()));
        } else if (edit instanceof Edit.Rekey rekey) {
            dropIndexes(index -> index.primary() && isOn(index, rekey.former()));
            needsKey = !mapping.table().key().isEmpty()
                    && indexes.stream().noneMatch(HeldIndex::primary)
                    && (created
                            ? grammar.createsKeys()
                            : copy.held().indexes().stream().anyMatch(HeldIndex::primary));
        } else if (edit instanceof Edit.DropColumn drop) {
            drop(drop.name());
        } else if (edit instanceof Edit.RenameColumn rename) {
            rename(rename);
        } else if (edit instanceof Edit.AddColumn add) {
            add(add);
        } else if (edit instanceof Edit.Retype retype) {
            retype(retype);
        } else if (edit instanceof Edit.AllowNull loosened && columns.containsKey(folded(loosened.name()))) {
            alter(grammar.allowNull(
                    quoted(loosened.name()), created ? typeOf(loosened.name()) : heldType(loosened.name())));
        } else if (edit instanceof Edit.Reorder
                && created
                && !grammar.place(null).isEmpty()) {
            names.stream()
                    .filter(name -> columns.containsKey(folded(name)))
                    .forEach(name -> alter(redefinition(name) + place(name)));
        }
    }

    /** One engine refuses to drop an indexed column, and another would leave the rest of its index unique. */
    private void drop(String name) {
        if (isHistory()) {
            return;
        }
        if (columns.remove(folded(name)) != null) {
            dropIndexes(index -> !index.name().isEmpty()
                    && !index.primary()
                    && foldedColumns(index).contains(folded(name)));
            alter("DROP COLUMN " + quoted(name));
        }
    }

    /** One keeps a column that its source has dropped. */
    private boolean isHistory() {
        return mapping.table().kind() instanceof TableKind.History;
    }

    /** Such a column makes way for a new one of its name, by taking a number. */
    private void retire(String name) {
        if (isHistory() && columns.containsKey(folded(name))) {
            String free = IntStream.iterate(1, number -> number + 1)
                    .mapToObj(number -> name + "_" + number)
                    .filter(other -> !columns.containsKey(folded(other)) && !names.contains(other))
                    .findFirst()
                    .orElseThrow();
            move(new Edit.RenameColumn(name, free));
        }
    }

    private void rename(Edit.RenameColumn rename) {
        boolean respelled = folded(rename.from()).equals(folded(rename.to()));
        if (columns.containsKey(folded(rename.from())) && !quoted(rename.from()).equals(quoted(rename.to()))) {
            if (!respelled) {
                retire(rename.to());
            }
            if (respelled || !columns.containsKey(folded(rename.to()))) {
                move(rename);
            } else {
                exact = false;
            }
        }
    }

    private void move(Edit.RenameColumn rename) {
        columns.put(folded(rename.to()), requireNonNull(columns.remove(folded(rename.from()))));
        alter("RENAME COLUMN " + quoted(rename.from()) + " TO " + quoted(rename.to()));
        renames.add(rename);
    }

    private void add(Edit.AddColumn add) {
        retire(add.name());
        String type = typeOf(add.name());
        if (columns.putIfAbsent(folded(add.name()), type) != null) {
            if (!shared) {
                exact &= add.fill() == null;
                addedBefore.add(quoted(add.name()));
            }
            return;
        }
        Edit.Fill fill = keepsRows ? add.fill() : null;
        String declared = type;
        if (fill != null) {
            ColumnType source =
                    mapping.table().columns().get(names.indexOf(add.name())).type();
            declared = mapping.types().containsKey(add.name()) ? null : grammar.filled(type, source, fill);
            exact &= declared != null;
        }
        alter("ADD COLUMN " + quoted(add.name()) + " " + requireNonNullElse(declared, type)
                + (created ? place(add.name()) : ""));
    }

    private void retype(Edit.Retype retype) {
        String held = heldType(retype.name());
        boolean ours = !mapping.types().containsKey(retype.name())
                && (created
                        || held.equals(retype.formerDeclaration())
                        || (shared && Widths.widens(held, typeOf(retype.name()))));
        if (ours && !held.isEmpty() && !isSameType(held, typeOf(retype.name()))) {
            TableKind kind = mapping.table().kind();
            if (kind instanceof TableKind.Aggregate
                    && !(grammar.retypes() && Widths.widens(held, typeOf(retype.name())))) {
                // Its older rows stay as they are, and a value that the column cannot hold stops the run.
                return;
            }
            if (mayChangePast(retype.name())) {
                add(new Edit.AddColumn(retype.name(), null));
            } else if (isHistory() && kind.appends() && !grammar.retypes()) {
                replace(retype.name());
            } else {
                columns.put(folded(retype.name()), typeOf(retype.name()));
                alter(redefinition(retype.name()));
            }
        }
    }

    /** Case counts only in quotes, as in an enum's labels. */
    private static boolean isSameType(String one, String other) {
        return one.equalsIgnoreCase(other)
                && UNQUOTED.matcher(one)
                        .replaceAll("")
                        .equals(UNQUOTED.matcher(other).replaceAll(""));
    }

    /** A history cannot be created anew, so its values are copied into a column of the new type. */
    private void replace(String name) {
        dropIndexes(
                index -> !keepsRows && !index.unique() && foldedColumns(index).contains(folded(name)));
        add(new Edit.AddColumn(name, null));
        statements.add("UPDATE " + copy.name() + " SET " + quoted(name) + " = "
                + quoted(renames.get(renames.size() - 1).to()));
    }

    /** Whether a column's new type could round what a history holds. That then stays in a column of its own, unless it is a key. */
    private boolean mayChangePast(String name) {
        Table table = mapping.table();
        if (keepsRows || !(table.kind() instanceof TableKind.History kind) || kind.isReplacedByLoad()) {
            return false;
        }
        int column = names.indexOf(name);
        ValueType type = table.columns().get(column).type().portable();
        boolean staysWhole = type.kind() == ValueType.Kind.INTEGER && Widths.isWhole(heldType(name));
        return !staysWhole
                && !type.equals(ValueType.TEXT)
                && !requireNonNull(table.derivation()).key().contains(column - kind.firstData());
    }

    private String redefinition(String name) {
        return grammar.retype(
                quoted(name), typeOf(name), mapping.table().key().contains(names.indexOf(name)), keepsRows);
    }

    /** After the nearest column before it that the copy has by now. */
    private String place(String name) {
        return grammar.place(names.subList(0, names.indexOf(name)).stream()
                .filter(earlier -> columns.containsKey(folded(earlier)))
                .reduce((first, second) -> second)
                .map(this::quoted)
                .orElse(null));
    }

    private void dropIndexes(Predicate<HeldIndex> unwanted) {
        for (HeldIndex index : indexes.stream().filter(unwanted).toList()) {
            indexes.remove(index);
            statements.add(grammar.dropIndex(copy, index));
        }
    }

    private boolean isOn(HeldIndex index, Collection<String> sourceNames) {
        return foldedColumns(index)
                .equals(sourceNames.stream().map(this::folded).collect(Collectors.toSet()));
    }

    private Set<String> foldedColumns(HeldIndex index) {
        return index.columns().stream().map(naming.columnFold()).collect(Collectors.toSet());
    }

    private String typeOf(String name) {
        return mapping.types().getOrDefault(name, types.get(names.indexOf(name)));
    }

    private String heldType(String name) {
        return columns.getOrDefault(folded(name), "");
    }

    private String folded(String name) {
        return naming.columnFold().apply(naming.spelling().apply(mapping.nameOf(name)));
    }

    private String quoted(String name) {
        return naming.quote(naming.spelling().apply(mapping.nameOf(name)));
    }

    private void alter(String clause) {
        statements.add("ALTER TABLE " + copy.name() + " " + clause);
    }
}

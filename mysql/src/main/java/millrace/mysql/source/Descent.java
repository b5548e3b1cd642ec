package millrace.mysql.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import millrace.api.data.Edit;
import millrace.api.data.Row;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Evolution;
import millrace.mysql.binlog.BinlogPosition;
import millrace.mysql.binlog.DdlHistory;
import millrace.mysql.binlog.Lineage;
import millrace.mysql.catalog.Attribute;
import millrace.mysql.statement.Clause;
import millrace.mysql.statement.Effect;
import millrace.mysql.values.MysqlType;
import millrace.sql.match.Naming;
import millrace.sql.shape.Outline;
import org.jspecify.annotations.Nullable;

/** Plays the logged statements on one table's former columns, to learn which of them each present column is. */
final class Descent {
    private static final String NULL_CELL = "ffffffff";

    /** The information schema's spellings of a constant. MySQL's are bare, and it marks an expression instead. */
    private static final Pattern CONSTANT = Pattern.compile("-?[\\d.e+-]+|b?'.*'", Pattern.DOTALL);

    private final Table table;
    private final Shape then;
    private final Shape now;
    private final List<Lineage.Step> steps;
    private final Map<TableName, BinlogPosition> formerTables;

    /** The columns' ids of each unique index that a statement added. */
    private final List<Set<String>> addedUnique = new ArrayList<>();

    private Map<String, Line> lines = new HashMap<>();
    private @Nullable String loss;
    private @Nullable BinlogPosition lossy;

    /** One column through time. It has a former definition, or else the step that added it. */
    private static final class Line {
        final String id;
        final @Nullable Attribute former;
        String name;
        Lineage.@Nullable Step birth;
        boolean hasDefault;
        boolean defaultChanged;
        int redefinitions;
        boolean strict = true;

        Line(String id, String name, @Nullable Attribute former) {
            this.id = id;
            this.name = name;
            this.former = former;
        }
    }

    Descent(Table table, Shape then, Lineage pending) {
        this.table = table;
        this.then = then;
        this.now = Shape.parse(table.shape());
        this.steps = new ArrayList<>(pending.steps());
        this.lossy = pending.lossy();
        this.formerTables = new HashMap<>(pending.formerTables());
        then.columns()
                .forEach(column -> lines.put(
                        Naming.ignoringCase(column.name()), new Line(formerId(column.name()), column.name(), column)));
    }

    /** See {@link Lineage#formerTables}. */
    void wasOnce(Map<TableName, BinlogPosition> names) {
        formerTables.putAll(names);
    }

    void play(DdlHistory.Entry statement) {
        if (statement.effect().alters()) {
            playOnColumns(statement);
        }
        statement.effect().indexing().unique().stream()
                .filter(lines.keySet()::containsAll)
                .forEach(columns -> addedUnique.add(idsOf(columns)));
    }

    private void playOnColumns(DdlHistory.Entry statement) {
        if (statement.effect().kind() != Effect.Kind.EDITED) {
            lose("the log has `" + statement.text() + "`");
        }
        Lineage.Step step = new Lineage.Step(statement.end(), new HashMap<>(), new HashMap<>(), new HashSet<>());
        Map<String, Line> next = new HashMap<>(lines);
        Map<String, Line> arriving = new HashMap<>();
        for (Clause clause : statement.effect().clauses()) {
            Line line = lines.get(Naming.ignoringCase(clause.column()));
            if (clause.verb() == Clause.Verb.ADD || clause.verb() == Clause.Verb.ADD_WITH_DEFAULT) {
                continue;
            }
            if (clause.verb() == Clause.Verb.DROP && line != null && line.former != null) {
                lossy = statement.end();
            }
            if (line != null
                    && next.remove(Naming.ignoringCase(clause.column())) != null
                    && clause.verb() != Clause.Verb.DROP) {
                alter(line, clause, statement.strict(), step);
                arriving.put(Naming.ignoringCase(line.name), line);
            } else if (clause.verb() != Clause.Verb.DROP) {
                lose("the log has `" + statement.text() + "`");
            }
        }
        next.putAll(arriving);
        statement.effect().clauses().stream()
                .filter(clause -> clause.verb() == Clause.Verb.ADD || clause.verb() == Clause.Verb.ADD_WITH_DEFAULT)
                .forEach(clause ->
                        next.computeIfAbsent(Naming.ignoringCase(clause.column()), unused -> born(clause, step)));
        lines = next;
        steps.add(step);
    }

    private static void alter(Line line, Clause clause, boolean strict, Lineage.Step step) {
        if (!Naming.ignoringCase(clause.newName()).equals(Naming.ignoringCase(line.name))) {
            step.formerNames().put(Naming.ignoringCase(clause.newName()), Naming.ignoringCase(line.name));
        }
        line.name = clause.newName();
        line.defaultChanged |= clause.verb() != Clause.Verb.RENAME;
        if (clause.verb() == Clause.Verb.REDEFINE) {
            line.redefinitions++;
            line.strict &= strict;
            step.widened().add(Naming.ignoringCase(line.name));
        }
    }

    private Line born(Clause clause, Lineage.Step step) {
        Line line = new Line(Naming.ignoringCase(clause.column()) + " " + steps.size(), clause.column(), null);
        line.birth = step;
        line.hasDefault = clause.verb() == Clause.Verb.ADD_WITH_DEFAULT;
        step.fills().put(Naming.ignoringCase(clause.column()), NULL_CELL);
        return line;
    }

    /** For when the log cannot be asked. */
    Evolution concludeUnread(TableName former) {
        List<Edit> byName = now.outline(Naming::ignoringCase).editsFrom(then.outline(Naming::ignoringCase));
        return new Evolution(
                former,
                table,
                byName,
                requireNonNullElse(loss, "the log does not say how its columns came to be"),
                "",
                false);
    }

    /** {@code defaults} gives a column's present default as its one cell. */
    Evolution conclude(TableName former, BinlogPosition accounted, IntFunction<Row> defaults) {
        Evolution found = fit(former, accounted, defaults);
        if (found.loss() == null) {
            return found;
        }
        // Rows after the last statement can still be read.
        Lineage later = new Lineage(
                accounted,
                List.of(),
                false,
                steps.isEmpty() ? lossy : steps.get(steps.size() - 1).end(),
                formerTables);
        return found.withLineage(later.toString(), Map.of());
    }

    /** Whether the statements so far lead to the table's present columns. */
    boolean explainsColumns() {
        return lines.keySet()
                .equals(now.columns().stream()
                        .map(column -> Naming.ignoringCase(column.name()))
                        .collect(Collectors.toSet()));
    }

    private Evolution fit(TableName former, BinlogPosition accounted, IntFunction<Row> defaults) {
        Outline before = then.outline(Descent::formerId);
        if (!explainsColumns()) {
            return concludeUnread(former);
        }
        Outline after = now.outline(name -> lineOf(name).id);
        List<Set<String>> steady = after.unique().stream()
                .filter(columns -> columns.equals(Set.copyOf(now.key())) || !wasSuspended(columns))
                .toList();
        List<Edit> edits = new Outline(after.fields(), after.key(), steady).editsFrom(before);
        if (wasSuspended(now.key())) {
            lose("the unique index that is its key was dropped and added again");
        }
        if (after.swapsNames(before)
                || !now.cascades().equals(then.cascades())
                || edits.stream().anyMatch(Edit.Rekey.class::isInstance)) {
            lose("its key, its cascades or the owners of its columns' names have changed");
        }
        Map<String, Edit.Fill> fills = new HashMap<>();
        for (int index = 0; index < now.columns().size() && loss == null; index++) {
            judge(index, defaults, fills);
        }
        if (loss != null) {
            return new Evolution(former, table, edits, loss, "", false);
        }
        return new Evolution(former, table, edits, null, "", false)
                .withLineage(new Lineage(accounted, steps, false, lossy, formerTables).toString(), fills);
    }

    /** Whether these columns were unique, and were made so more often than their indexes have grown in number. Rows between may clash. */
    private boolean wasSuspended(Collection<String> columns) {
        Set<String> ids = idsOf(columns);
        long before = then.unique().stream()
                .filter(index -> index.stream()
                        .map(Descent::formerId)
                        .collect(Collectors.toSet())
                        .equals(ids))
                .count();
        int added = Collections.frequency(addedUnique, ids);
        return before > 0 && added > 0 && before + added > Collections.frequency(now.unique(), Set.copyOf(columns));
    }

    /** An index has an empty name for an expression. */
    private Set<String> idsOf(Collection<String> columns) {
        return columns.stream()
                .map(name -> name.isEmpty() ? name : lineOf(name).id)
                .collect(Collectors.toSet());
    }

    private static String formerId(String column) {
        return "was " + column;
    }

    private void judge(int index, IntFunction<Row> defaults, Map<String, Edit.Fill> fills) {
        Attribute column = now.columns().get(index);
        Line line = lineOf(column.name());
        Attribute former = line.former;
        boolean proven;
        if (former == null) {
            proven = line.redefinitions == 0
                    && (line.hasDefault
                            ? !line.defaultChanged && fill(index, line, defaults, fills)
                            : column.nullable());
        } else if (line.redefinitions == 0) {
            proven = former.declaration().equals(column.declaration());
        } else {
            // A fill that is still needed has the cell of the narrower type.
            proven = line.redefinitions == 1
                    && Widening.keepsValues(former, column, line.strict)
                    && steps.stream()
                            .flatMap(step -> step.fills().values().stream())
                            .allMatch(NULL_CELL::equals);
        }
        // Inserts that were logged without their defaults have been completed from the present ones.
        if (!proven || (line.defaultChanged && !table.fullBeforeImages())) {
            lose("the log does not have the values of " + column.name());
        }
    }

    private boolean fill(int index, Line line, IntFunction<Row> defaults, Map<String, Edit.Fill> fills) {
        Attribute column = now.columns().get(index);
        MysqlType type = (MysqlType) table.columns().get(index).type();
        String spelled = column.defaultValue();
        if (spelled == null
                || column.extra().contains("default_generated")
                || (type.ofMariaDb() && !CONSTANT.matcher(spelled).matches())) {
            return false;
        }
        Row cell = defaults.apply(index);
        if (cell.length(cell.start()) < 0) {
            return false;
        }
        requireNonNull(line.birth)
                .fills()
                .put(
                        line.id.substring(0, line.id.lastIndexOf(' ')),
                        HexFormat.of().formatHex(cell.bytes(), cell.start(), cell.end()));
        fills.put(
                column.name(),
                new Edit.Fill(type.read(cell.bytes(), cell.start() + Row.HEADER, cell.length(cell.start())), spelled));
        return true;
    }

    private Line lineOf(String name) {
        return requireNonNull(lines.get(Naming.ignoringCase(name)));
    }

    private void lose(String cause) {
        loss = requireNonNullElse(loss, cause);
    }
}

package millrace.engine.kind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import millrace.api.connector.Problem;
import millrace.api.data.Derivation;
import millrace.api.data.Edit;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import millrace.engine.setup.KindShape;
import millrace.engine.setup.MappingName;
import millrace.engine.setup.TableOptions;
import millrace.engine.setup.TableSelection;
import org.jspecify.annotations.Nullable;

/** Makes the tables that a source's table is mapped to. */
record Forms(Source source, TableSelection selection) {
    private record UnitsOfWork(TableKind kind, @Nullable Table base, List<Integer> key) implements Derivation {}

    static Table unitsOfWork(String defaultSchema) {
        TableKind kind = TableKind.Plain.UOW;
        return new Table(
                        new TableName(defaultSchema, Ibmsnap.UOW_TABLE),
                        true,
                        Ibmsnap.UOW,
                        List.of(),
                        false,
                        KindShape.of(kind, ""),
                        List.of())
                .derived(new UnitsOfWork(kind, null, List.of()));
    }

    static boolean isUnitsOfWork(Table table) {
        return table.kind().equals(TableKind.Plain.UOW);
    }

    static List<Table> basesOf(Collection<Table> tables) {
        return tables.stream()
                .filter(table -> !isUnitsOfWork(table))
                .map(Table::base)
                .distinct()
                .toList();
    }

    /** One for each mapping. A first mapping that is a plain copy is the base itself. */
    List<Table> derive(Table base, Consumer<Problem> problems) {
        return derive(base, UnaryOperator.identity(), problems);
    }

    private List<Table> derive(Table base, UnaryOperator<TableOptions> asThen, Consumer<Problem> problems) {
        List<Table> tables = new ArrayList<>();
        selection.mappingsOf(base.name(), base.inDefaultSchema()).forEach((label, options) -> {
            TableName name = new MappingName(base.name(), label).whole();
            tables.add(
                    label.isEmpty() && options.kindOrCopy().equals(TableKind.Plain.COPY)
                            ? base.seenBy(label)
                            : form(
                                            name,
                                            base.seenBy(label),
                                            asThen.apply(options),
                                            problem -> problems.accept(problem.about(name)))
                                    .table());
        });
        return tables;
    }

    /** The same for a table as it was before some edits, without the mappings that it cannot have. Whether the log has old rows shows as it is read. */
    List<Table> recall(Table base, List<Edit> since) {
        Set<TableName> unfit = new HashSet<>();
        List<Table> tables = derive(
                base,
                options -> options.kind() instanceof TableKind.Aggregate sums
                                && !base.columnNames().containsAll(sums.columns())
                        ? options.of(AggregateForm.before(since, sums), options.as())
                        : options,
                problem -> unfit.addAll(problem.fix() == null ? List.of(requireNonNull(problem.table())) : List.of()));
        return tables.stream().filter(table -> !unfit.contains(table.name())).toList();
    }

    private Form form(TableName name, Table base, TableOptions options, Consumer<Problem> problems) {
        TableKind kind = options.kindOrCopy();
        String shape = KindShape.of(kind, base.shape());
        Requirements needs = new Requirements(base, options, selection.feedsList(), source, problems);
        List<Integer> key = kind instanceof TableKind.History ? needs.key() : List.of();
        if (!needs.check(key)) {
            // It is never followed, and only needs a name.
            return new CopyForm(name, base, TableKind.Plain.COPY, shape);
        }
        if (kind instanceof TableKind.History) {
            boolean mayLapse =
                    kind instanceof TableKind.Cd && !selection.keepsChanges(kind, base.name(), base.inDefaultSchema());
            return new HistoryForm(name, base, key, options, shape, source, mayLapse);
        }
        return kind instanceof TableKind.Aggregate
                ? new AggregateForm(name, base, options, shape, source)
                : new CopyForm(name, base, kind, shape);
    }
}

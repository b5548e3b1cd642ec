package millrace.engine.kind;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.Consumer;
import millrace.api.connector.Problem;
import millrace.api.data.Column;
import millrace.api.data.Reference;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.source.Source;
import millrace.engine.setup.Mappings;
import millrace.engine.setup.TableOptions;

/** What a mapping needs of its table. Each thing that is lacking goes to {@code problems}. */
record Requirements(Table base, TableOptions options, boolean feedsList, Source source, Consumer<Problem> problems) {
    /** The key by which a history tells rows apart. */
    List<Integer> key() {
        List<Integer> named = Mappings.key(base, requireNonNullElse(options.key(), List.of()), source, problems);
        return named.isEmpty() ? base.keyInOrder() : named;
    }

    /** Returns false if its table cannot even be described. */
    boolean check(List<Integer> key) {
        TableKind kind = options.kindOrCopy();
        base.references().forEach(reference -> check(reference));
        if (kind.needsOldRows() && !base.fullBeforeImages()) {
            problems.accept(source.lackOfBeforeImages(base, userOfOldRows(kind)));
        }
        if (kind.isCondensed() && key.isEmpty()) {
            add(
                    "a condensed CCD keeps a row for each key, and the table has none",
                    "name one under `key`, or write `condensed: false`");
            return false;
        }
        return !(kind instanceof TableKind.Aggregate aggregate) || check(aggregate);
    }

    private String userOfOldRows(TableKind kind) {
        if (feedsList) {
            return "a listed target with `key`, `before-images`, an aggregate, or `where` on anything but a copy,";
        }
        return kind instanceof TableKind.Aggregate ? "an aggregate" : "`before-images`";
    }

    private void check(Reference reference) {
        String unlogged = "the source does not log its cascades from " + reference.parent();
        if (!(options.kind() instanceof TableKind.Cd)) {
            add(
                    unlogged + ", and only a table's first, plain copy can work them out",
                    "keep only such a copy of it, or leave the table out");
            return;
        }
        reference.columns().stream()
                .map(base.columns()::get)
                .filter(column -> !column.type().collation().isEmpty())
                .forEach(
                        column -> add(
                                unlogged + ", and a stage's subscribers cannot work them out, since they compare "
                                        + column.name() + " exactly",
                                "give that column and its parent's a binary collation with no padding, or leave the table out"));
    }

    private boolean check(TableKind.Aggregate kind) {
        if (!Mappings.hasColumns(base, "group-by", kind.groups(), problems)
                || !Mappings.hasColumns(base, "aggregates", kind.measured(), problems)) {
            return false;
        }
        for (TableKind.Measure measure : kind.measures()) {
            if (measure.column() != null) {
                Column column = base.columns()
                        .get(base.indexesOf(List.of(measure.column())).get(0));
                if (!Formula.takes(measure.function(), column.type().portable())) {
                    add(
                            "the column " + column.name() + " is "
                                    + column.type().declaration() + ", which does not suit `" + measure + "`",
                            "name a number, or for min and max also a date or a time");
                }
            }
        }
        return true;
    }

    private void add(String cause, String remedy) {
        problems.accept(new Problem(base.name(), cause, remedy));
    }
}

package millrace.engine.setup;

import java.util.List;
import java.util.Optional;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.source.Evolution;

/** A column that is added in place gives a copy's rows a value that no mapping event has seen. */
final class UnseenColumns {

    private UnseenColumns() {}

    /** In words, the first new column that the table's scripts may do something about. */
    static Optional<String> in(Evolution evolution, Settings settings) {
        Table table = evolution.table();
        if (!table.kind().isReplacedByLoad()) {
            return Optional.empty();
        }
        return evolution.edits().stream()
                .filter(Edit.AddColumn.class::isInstance)
                .map(Edit.AddColumn.class::cast)
                .filter(add -> settings.scriptsOf(table)
                        .mayActOn(
                                List.of(
                                        add.name(),
                                        settings.tables().optionsOf(table).nameOf(add.name())),
                                add.fill() != null))
                .findFirst()
                .map(add -> "its script has not seen " + add.name() + " in the rows that the copy has");
    }
}

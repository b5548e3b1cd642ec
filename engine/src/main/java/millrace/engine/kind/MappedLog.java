package millrace.engine.kind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import millrace.api.data.Bookmark;
import millrace.api.data.Micros;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.ChangeStream;
import millrace.api.source.Evolution;
import millrace.api.source.Interest;
import millrace.api.source.Log;
import millrace.api.source.Past;
import millrace.api.source.Snapshot;
import millrace.api.target.Progress;
import org.jspecify.annotations.Nullable;

/** A log as the mappings show it. */
record MappedLog(Log log, Forms forms, Supplier<Progress> progress, Evolutions evolutions) implements Log.Filter {
    MappedLog(Log log, Forms forms, Supplier<Progress> progress) {
        this(log, forms, progress, new Evolutions(log, forms));
    }

    /** No stored sequence is later than the time that was committed with it. */
    static long clockOf(Progress stored) {
        return Micros.of(requireNonNullElse(stored.currentAsOf(), Instant.EPOCH));
    }

    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        return log.open(Forms.basesOf(tables), resume);
    }

    @Override
    public List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        return evolutions.of(tables, pasts, applied, doubt);
    }

    @Override
    public Optional<Evolution> interim(Evolution whole, Past past, Position applied, boolean outgrown) {
        return evolutions.interim(whole, past, applied, outgrown);
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        return mapped(tables, bases -> log.follow(from, bases));
    }

    @Override
    public ChangeStream followUpTo(Position from, Map<Table, Interest> tables, Position snapshot) {
        return mapped(tables, bases -> log.followUpTo(from, bases, snapshot));
    }

    @Override
    public ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
        return mapped(tables, bases -> log.branch(((MappedSnapshot) snapshot).inner(), bases));
    }

    private ChangeStream mapped(Map<Table, Interest> tables, Function<Map<Table, Interest>, ChangeStream> open) {
        Progress stored = progress.get();
        Set<Table> reloading = tables.keySet().stream()
                .filter(table -> forms.selection().keepsChanges(table))
                .filter(table -> requireNonNull(stored.tables().get(table.name()))
                        .phase()
                        .isReload())
                .collect(Collectors.toSet());
        return new MappedStream(open.apply(ofBases(tables, reloading)), tables, reloading, clockOf(stored));
    }

    /** A base is read as far back as any of its mappings needs. */
    private Map<Table, Interest> ofBases(Map<Table, Interest> tables, Set<Table> reloading) {
        Map<Table, Interest> interests = new HashMap<>();
        tables.forEach((table, interest) -> {
            if (!Forms.isUnitsOfWork(table)) {
                interests.merge(table.base(), ofBase(table, interest, reloading.contains(table)), Interest::and);
            }
        });
        return interests;
    }

    /** A filter, an expression or a script may read any column. */
    private static Set<String> summedBy(Table table) {
        if (!(table.kind() instanceof TableKind.Aggregate sums)) {
            return Set.of();
        }
        return Set.copyOf(
                table.base().lens() == null ? sums.columns() : table.origin().columnNames());
    }

    private Interest ofBase(Table table, Interest interest, boolean reloading) {
        if (!(table.kind() instanceof TableKind.History history)) {
            return new Interest(
                    interest.since(),
                    interest.lineage(),
                    interest.wholeOldRows(),
                    interest.wholeNewRows(),
                    reloading,
                    summedBy(table),
                    interest.keys());
        }
        List<Integer> key = requireNonNull(table.derivation()).key();
        boolean loose = history.isCondensed() && !table.base().isUniqueIn(key);
        // A CCD's D row shows what was deleted.
        boolean oldRows = history.beforeImages()
                || key.isEmpty()
                || !table.base().key().containsAll(key)
                || (history instanceof TableKind.Ccd && table.base().fullBeforeImages());
        return new Interest(
                interest.since(),
                interest.lineage(),
                oldRows,
                history instanceof TableKind.Ccd,
                forms.selection().keepsChanges(table),
                Set.of(),
                loose
                        ? List.of(new Interest.Key(table.name(), table.base().namesOf(key), interest.since()))
                        : List.of());
    }

    @Override
    public Log inner() {
        return log;
    }

    @Override
    public Past inInner(Past past) {
        return Evolutions.ofBase(past);
    }
}

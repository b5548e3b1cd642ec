package millrace.engine.kind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import millrace.api.connector.Problem;
import millrace.api.data.Bookmark;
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
record MappedLog(Log log, Forms forms, Supplier<Progress> progress) implements Log {
    /** No stored sequence is later than the time that was committed with it. */
    static long clockOf(Progress stored) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, requireNonNullElse(stored.currentAsOf(), Instant.EPOCH));
    }

    @Override
    public Bookmark open(List<Table> tables, @Nullable Bookmark resume) {
        return log.open(Forms.basesOf(tables), resume);
    }

    @Override
    public List<Evolution> evolve(
            List<Table> tables, Map<TableName, Past> pasts, @Nullable Position applied, boolean doubt) {
        return new Evolutions(forms, tables, pasts).by((bases, ofBases) -> log.evolve(bases, ofBases, applied, doubt));
    }

    @Override
    public ChangeStream follow(Position from, Map<Table, Interest> tables) {
        long clock = clockOf(progress.get());
        return new MappedStream(log.follow(from, ofBases(tables)), tables, clock);
    }

    @Override
    public ChangeStream branch(Snapshot snapshot, Map<Table, Interest> tables) {
        long clock = clockOf(progress.get());
        return new MappedStream(log.branch(((MappedSnapshot) snapshot).snapshot(), ofBases(tables)), tables, clock);
    }

    /** A base is read as far back as any of its mappings needs. */
    private static Map<Table, Interest> ofBases(Map<Table, Interest> tables) {
        Map<Table, Interest> interests = new HashMap<>();
        tables.forEach((table, interest) -> {
            if (!Forms.isUnitsOfWork(table)) {
                interests.merge(table.base(), ofBase(table, interest), MappedLog::older);
            }
        });
        return interests;
    }

    private static Interest ofBase(Table table, Interest interest) {
        if (!(table.kind() instanceof TableKind.History history)) {
            return interest;
        }
        List<Integer> key = requireNonNull(table.derivation()).key();
        boolean oldRows =
                history.beforeImages() || key.isEmpty() || !table.base().key().containsAll(key);
        return new Interest(interest.since(), interest.lineage(), oldRows, history instanceof TableKind.Ccd);
    }

    private static Interest older(Interest one, Interest other) {
        Interest older = one.since().covers(other.since()) ? other : one;
        return new Interest(
                older.since(),
                older.lineage(),
                one.wholeOldRows() || other.wholeOldRows(),
                one.wholeNewRows() || other.wholeNewRows());
    }

    @Override
    public Position position(String stored) {
        return log.position(stored);
    }

    @Override
    public List<Problem> check(@Nullable Bookmark resume) {
        return log.check(resume);
    }

    @Override
    public Position end() {
        return log.end();
    }

    @Override
    public Backlog backlog(@Nullable Position applied) {
        return log.backlog(applied);
    }

    @Override
    public boolean release() {
        return log.release();
    }
}

package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.target.Alterer;
import millrace.api.target.Destination;
import millrace.api.target.Ownership;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.report.Reporter;
import millrace.engine.script.Hook;
import org.jspecify.annotations.Nullable;

/**
 * Alters copies, each in the gentlest way that the target takes: with its rows kept, with them left to be replaced,
 * emptied first, or dropped. Where DDL commits by itself, a table is marked for a reload until all of it is done, so that a
 * kill in between loses nothing.
 *
 * <p>A look at the target's catalog, and on some engines a new connection, costs as much for one table as for all. A migration
 * may alter thousands, so they share both.
 */
final class Alterations {
    private static final String INEXACT = "the target cannot give its rows the same values";

    private final Settings settings;
    private final boolean replayed;
    private final Target target;
    private final Ownership ownership;
    private final Reporter reporter;
    private final Map<Table, Definition> definitions;
    private final Map<TableName, TableProgress> before;

    /** The copies that are still as they were inspected. */
    private final Map<TableName, Destination> untouched = new HashMap<>();

    private final Map<TableName, TableProgress> altered = new HashMap<>();
    private @Nullable Alterer open;

    Alterations(
            Settings settings,
            boolean replayed,
            Target target,
            Ownership ownership,
            Reporter reporter,
            Map<Table, Definition> definitions,
            Map<TableName, TableProgress> before) {
        this.settings = settings;
        this.replayed = replayed;
        this.target = target;
        this.ownership = ownership;
        this.reporter = reporter;
        this.definitions = definitions;
        this.before = before;
    }

    void run(List<Revision> revisions) {
        try {
            for (Revision revision : revisions) {
                alterer()
                        .prepareTypes(
                                definitionOf(revision), revision.evolution().edits())
                        .forEach(reporter::warn);
            }
            Revision.inspect(revisions, target)
                    .forEach(copy -> untouched.put(copy.table().name(), copy));
            revisions.forEach(this::alter);
        } catch (ReplicationException e) {
            // The next session's first look sees to that, but after a stop the user may do anything first.
            if (e.kind() != ReplicationException.Kind.TRANSIENT) {
                undo();
                storeIncarnations(revisions);
            }
            throw e;
        } finally {
            undo();
        }
        storeIncarnations(revisions);
    }

    private void storeIncarnations(List<Revision> revisions) {
        if (!altered.isEmpty()) {
            ownership.save(Revision.atPresentCopies(altered, revisions, target));
        }
    }

    private void alter(Revision revision) {
        if (revision.phase() != Phase.FOLLOWING || !alterInPlace(revision)) {
            alterForReload(revision);
        }
    }

    /** Returns false if the rows cannot be kept. */
    private boolean alterInPlace(Revision revision) {
        Table table = revision.destination().table();
        TableProgress done =
                revision.stored().withShape(table.shape(), revision.evolution().lineage());
        ReplicationException refusal = null;
        boolean mayHaveChanged = !altered.isEmpty() && untouched.containsKey(table.name());
        try {
            Alterer.Rework rework = rework(revision);
            if (alterer().canKeepRows(rework)) {
                attempt(revision, done, () -> alterer().alter(rework, true));
                return true;
            }
        } catch (ReplicationException e) {
            if (e.kind() != ReplicationException.Kind.TRANSIENT
                    && mayHaveChanged
                    && alterer().undoesDdl()) {
                // Altering a table alters those that inherit from it too.
                undo();
                untouched.remove(table.name());
                return alterInPlace(revision);
            }
            if (e.kind() == ReplicationException.Kind.TRANSIENT) {
                throw e;
            }
            refusal = e;
        }
        undo();
        ReloadBan ban = revision.ban();
        if (ban != null && !isLifted(ban, revision, refusal != null)) {
            if (refusal != null && refusal.hasAlteredNothing()) {
                // Left with its mark, it would need the very load that is banned.
                ownership.save(Map.of(table.name(), requireNonNull(before.get(table.name()))));
            }
            // Only the user can tell a missing privilege from a limit of the engine.
            throw refusal == null
                    ? ReplicationException.stop(ban.stopAtAlteration(revision, INEXACT, replayed))
                    : refused(
                            revision,
                            refusal,
                            "\nIf that cannot be mended, "
                                    + ban.stopAtAlteration(revision, "the target refuses to alter its copy", replayed));
        }
        reporter.info(
                table + " cannot be altered in place: " + (refusal == null ? INEXACT : Problem.firstLine(refusal)));
        return false;
    }

    /** Where DDL commits by itself, a second refusal would leave the table with its mark. */
    private boolean isLifted(ReloadBan ban, Revision revision, boolean refused) {
        return replayed
                && (!refused || alterer().undoesDdl())
                && ban.endsWithRows(revision.destination().table(), settings)
                && !target.holdsRows(revision.destination());
    }

    /** All of the target's words and its remedy, under the name of the source's table. */
    private static ReplicationException refused(Revision revision, ReplicationException refusal, String more) {
        return new ReplicationException(
                refusal.kind(), revision.destination().table().name() + ": " + refusal.getMessage() + more, refusal);
    }

    private void alterForReload(Revision revision) {
        ReplicationException first = failureOf(revision, (alterer, rework) -> alterer.alter(rework, false));
        if (first != null && !revision.destination().table().kind().isReplacedByLoad()) {
            throw refused(revision, first, "");
        }
        if (first != null && holdsRowsOfScript(revision)) {
            throw ReplicationException.stop(new Problem(
                    revision.destination().table().name(),
                    "the target can alter its copy only by removing the rows, which `onBeforeTruncate` may want kept: "
                            + Problem.firstLine(first),
                    "save the rows that you need, and empty the copy. It is then altered and loaded"));
        }
        ReplicationException last = first;
        if (first != null && first.kind() == ReplicationException.Kind.REJECTED) {
            last = failureOf(revision, (alterer, rework) -> {
                alterer.clear(rework.destination());
                alterer.alter(rework, false);
            });
        }
        if (last != null && revision.stored().created()) {
            last = failureOf(revision, Alterer::drop);
            if (last == null) {
                reporter.warn("The target cannot alter "
                        + revision.destination().name() + " in that way, so it is created anew.");
            }
        }
        if (last != null) {
            throw refused(revision, requireNonNull(first), "");
        }
    }

    private boolean holdsRowsOfScript(Revision revision) {
        return settings.scriptsOf(revision.destination().table()).overrides(Hook.BEFORE_TRUNCATE)
                && target.holdsRows(revision.destination());
    }

    private @Nullable ReplicationException failureOf(Revision revision, BiConsumer<Alterer, Alterer.Rework> way) {
        try {
            Alterer.Rework rework = rework(revision);
            attempt(revision, revision.reloading(), () -> way.accept(alterer(), rework));
            return null;
        } catch (ReplicationException e) {
            if (e.kind() == ReplicationException.Kind.TRANSIENT) {
                throw e;
            }
            undo();
            return e;
        }
    }

    private void attempt(Revision revision, TableProgress done, Runnable work) {
        TableName name = revision.destination().table().name();
        untouched.remove(name);
        // The edits of a shared copy can be made twice.
        if (!alterer().undoesDdl() && !revision.isShared()) {
            alterer().commit(name, name, revision.stored().in(unfinished(revision)));
        }
        work.run();
        alterer().commit(name, name, done.justAltered());
        altered.put(name, done);
    }

    /** The mark of a half-done alteration. One that is blocked is reloaded only if the settings then allow. */
    private static Phase unfinished(Revision revision) {
        return revision.ban() == null ? Phase.RELOADING : Phase.BLOCKED;
    }

    /** For the copy as it is now, after whatever an earlier try, or another writer of a shared one, has left of it. */
    private Alterer.Rework rework(Revision revision) {
        Destination known = untouched.get(revision.destination().table().name());
        return new Alterer.Rework(
                known == null || revision.isShared()
                        ? Revision.inspect(List.of(revision), target).get(0)
                        : known,
                revision.evolution().edits(),
                definitionOf(revision),
                revision.stored().created(),
                Edit.dropped(revision.evolution().edits()).stream()
                        .map(ColumnNames.asStored(requireNonNull(before.get(
                                        revision.destination().table().name()))
                                .renames()))
                        .toList());
    }

    private Definition definitionOf(Revision revision) {
        return requireNonNull(definitions.get(revision.evolution().table()));
    }

    private Alterer alterer() {
        if (open == null) {
            open = ownership.alterer();
        }
        return open;
    }

    /** Undoes what is uncommitted. */
    private void undo() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}

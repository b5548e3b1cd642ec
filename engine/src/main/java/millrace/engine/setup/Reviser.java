package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Evolution;
import millrace.api.source.Source;
import millrace.api.target.Alterer;
import millrace.api.target.Destination;
import millrace.api.target.Ownership;
import millrace.api.target.TableProgress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.report.Reporter;
import org.jspecify.annotations.Nullable;

/**
 * Carries out revisions, each in the gentlest way that the target takes: with its rows kept, with them left to be replaced,
 * emptied first, or dropped. Where DDL commits by itself, a table is marked for a reload until all of it is done, so that a
 * kill in between loses nothing.
 */
record Reviser(Agenda agenda, Source source, Target target, Ownership ownership, Reporter reporter) {
    void revise(Revision revision) {
        Evolution evolution = revision.evolution();
        Table table = evolution.table();
        if (!evolution.isNone()) {
            reporter.info(table + " has changed: " + evolution.story() + ".");
        }

        if (evolution.isRenamed()) {
            rename(revision);
        } else if (evolution.edits().isEmpty() && agenda.interims().containsKey(table)) {
            ownership.save(Map.of(table.name(), revision.stored().withShape(table.shape(), evolution.lineage())));
        } else if (evolution.edits().isEmpty() || !revision.destination().exists()) {
            ownership.save(Map.of(table.name(), reloading(revision)));
        } else {
            alter(revision, definitionOf(table));
        }
    }

    /** The source can define only what it has. An interim has no more types than that, and gets no indexes. */
    private Definition definitionOf(Table table) {
        Table present = agenda.interims().getOrDefault(table, table);
        Definition definition = requireNonNull(source.define(List.of(present)).get(present));
        return present.equals(table) ? definition : new Definition(List.of(), definition.own());
    }

    /** Any other change is then found under the new name. */
    private void rename(Revision revision) {
        Destination destination = revision.destination();
        TableName former = revision.evolution().former();
        TableName name = destination.table().name();
        TableProgress stored = revision.stored();
        TableProgress moved = new TableProgress(
                revision.phase() == Phase.FOLLOWING || stored.phase() == Phase.BLOCKED
                        ? stored.phase()
                        : Phase.RELOADING,
                stored.created(),
                stored.shape(),
                stored.lineage(),
                destination.name().dotted(),
                stored.incarnation(),
                stored.since());
        try (Alterer alterer = ownership.alterer()) {
            boolean renames = !stored.copy().equals(moved.copy());
            if (renames && !alterer.undoesDdl()) {
                alterer.commit(former, former, stored.withIncarnation(Renaming.markOf(destination)));
            }
            if (renames) {
                alterer.rename(
                        stored.copy().substring(destination.name().schema().length() + 1), destination);
            }
            alterer.commit(former, name, moved);
        }
        ownership.save(Map.of(name, moved.at(inspect(revision))));
    }

    private void alter(Revision revision, Definition definition) {
        TableName name = revision.destination().table().name();
        try (Alterer alterer = ownership.alterer()) {
            alterer.prepareTypes(definition, revision.evolution().edits()).forEach(reporter::warn);
        }
        TableProgress done = revision.phase() == Phase.FOLLOWING ? alterInPlace(revision, definition) : null;
        if (done == null) {
            done = reloading(revision);
            alterForReload(revision, definition);
        }
        // On some engines, an altered table is another incarnation.
        ownership.save(Map.of(name, done.at(inspect(revision))));
    }

    /** Null if the rows cannot be kept. */
    private @Nullable TableProgress alterInPlace(Revision revision, Definition definition) {
        Table table = revision.destination().table();
        TableProgress done =
                revision.stored().withShape(table.shape(), revision.evolution().lineage());
        String obstacle = "the target cannot give its rows the same values";
        try (Alterer alterer = ownership.alterer()) {
            Alterer.Rework rework = rework(revision, definition);
            if (alterer.canKeepRows(rework)) {
                attempt(alterer, revision, done, () -> alterer.alter(rework, true));
                return done;
            }
        } catch (ReplicationException e) {
            if (e.kind() == ReplicationException.Kind.TRANSIENT || !revision.mayReload()) {
                throw e;
            }
            obstacle = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        }
        if (!revision.mayReload()) {
            throw ReplicationException.stop(Revision.forbidden(table.name(), obstacle));
        }
        reporter.info(table + " cannot be altered in place: " + obstacle);
        return null;
    }

    private void alterForReload(Revision revision, Definition definition) {
        ReplicationException first = failureOf(revision, definition, (alterer, rework) -> alterer.alter(rework, false));
        if (first != null && !revision.destination().table().kind().isReplacedByLoad()) {
            throw first;
        }
        ReplicationException last = first;
        if (first != null && first.kind() == ReplicationException.Kind.REJECTED) {
            last = failureOf(revision, definition, (alterer, rework) -> {
                alterer.clear(rework.destination());
                alterer.alter(rework, false);
            });
        }
        if (last != null && revision.stored().created()) {
            last = failureOf(revision, definition, Alterer::drop);
            if (last == null) {
                reporter.warn("The target cannot alter "
                        + revision.destination().name() + " in that way, so it is created anew.");
            }
        }
        if (last != null) {
            throw requireNonNull(first);
        }
    }

    private @Nullable ReplicationException failureOf(
            Revision revision, Definition definition, BiConsumer<Alterer, Alterer.Rework> way) {
        try (Alterer alterer = ownership.alterer()) {
            Alterer.Rework rework = rework(revision, definition);
            attempt(alterer, revision, reloading(revision), () -> way.accept(alterer, rework));
            return null;
        } catch (ReplicationException e) {
            if (e.kind() == ReplicationException.Kind.TRANSIENT) {
                throw e;
            }
            return e;
        }
    }

    private static void attempt(Alterer alterer, Revision revision, TableProgress done, Runnable work) {
        TableName name = revision.destination().table().name();
        // The edits of a shared copy can be made twice.
        if (!alterer.undoesDdl() && !revision.evolution().edits().contains(new Edit.Shared())) {
            alterer.commit(name, name, revision.stored().in(unfinished(revision)));
        }
        work.run();
        alterer.commit(name, name, done);
    }

    /** The mark of a half-done alteration. One that is blocked is reloaded only if the settings then allow. */
    private static Phase unfinished(Revision revision) {
        return revision.mayReload() ? Phase.RELOADING : Phase.BLOCKED;
    }

    /** For the copy as it is now, after whatever an earlier try has left of it. */
    private Alterer.Rework rework(Revision revision, Definition definition) {
        return new Alterer.Rework(
                inspect(revision),
                revision.evolution().edits(),
                definition,
                revision.stored().created());
    }

    private Destination inspect(Revision revision) {
        return target.inspect(List.of(revision.destination().mapping()))
                .destinations()
                .get(0);
    }

    private static TableProgress reloading(Revision revision) {
        Table table = revision.destination().table();
        return revision.stored()
                .withShape(
                        table.shape(),
                        table.kind().recordsChanges() ? revision.evolution().lineage() : "")
                .in(revision.phase() == Phase.FOLLOWING ? Phase.RELOADING : revision.phase());
    }
}

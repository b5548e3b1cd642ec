package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

/** Carries out an agenda's revisions. Those that edit a copy go to {@link Alterations}. */
record Reviser(Agenda agenda, Source source, Target target, Ownership ownership, Reporter reporter) {
    void run() {
        List<Revision> alterations = new ArrayList<>();
        for (Revision revision : agenda.revisions()) {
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
                ownership.save(Map.of(table.name(), revision.reloading()));
            } else {
                alterations.add(revision);
            }
        }
        if (!alterations.isEmpty()) {
            new Alterations(target, ownership, reporter, definitionsOf(alterations)).run(alterations);
        }
    }

    /** The source can define only what it has. An interim has no more types than that, and gets no indexes. */
    private Map<Table, Definition> definitionsOf(List<Revision> revisions) {
        Map<Table, Table> presents = new LinkedHashMap<>();
        for (Revision revision : revisions) {
            Table table = revision.evolution().table();
            presents.put(table, agenda.interims().getOrDefault(table, table));
        }
        Map<Table, Definition> defined =
                source.define(presents.values().stream().distinct().toList());
        Map<Table, Definition> definitions = new HashMap<>();
        presents.forEach((table, present) -> {
            Definition definition = requireNonNull(defined.get(present));
            definitions.put(table, present.equals(table) ? definition : new Definition(List.of(), definition.own()));
        });
        return definitions;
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
        Destination renamed =
                target.inspect(List.of(destination.mapping())).destinations().get(0);
        ownership.save(Map.of(name, moved.at(renamed)));
    }
}

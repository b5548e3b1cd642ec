package millrace.engine.setup;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Problem;
import millrace.api.data.Table;
import millrace.api.source.Definition;
import millrace.api.source.Evolution;
import millrace.api.source.Source;
import millrace.api.target.Ownership;
import millrace.api.target.Progress;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.engine.report.Reporter;

/** Carries out an agenda's revisions. Those that touch a copy go to {@link Renames} and {@link Alterations}. */
record Reviser(Settings settings, Agenda agenda, Source source, Target target, Ownership ownership, Reporter reporter) {
    /** {@code progress} is what the agenda was drawn from. */
    void run(Progress progress) {
        List<Revision> renames = new ArrayList<>();
        List<Revision> alterations = new ArrayList<>();
        for (Revision revision : agenda.revisions()) {
            Evolution evolution = revision.evolution();
            Table table = evolution.table();
            if (!evolution.isNone()) {
                reporter.info(table + " has changed: " + evolution.story() + ".");
            }
            if (revision.phase() == Phase.FOLLOWING && !evolution.isRenamed()) {
                UnseenColumns.in(evolution, settings)
                        .ifPresent(story ->
                                reporter.warn(table + ": " + story + ". To have it see them, " + Problem.RELOAD + "."));
            }
            if (evolution.isRenamed()) {
                renames.add(revision);
            } else if (evolution.edits().isEmpty() && agenda.interims().containsKey(table)) {
                ownership.save(Map.of(table.name(), revision.stored().withShape(table.shape(), evolution.lineage())));
            } else if (evolution.edits().isEmpty() || !revision.destination().exists()) {
                ownership.save(Map.of(table.name(), revision.reloading()));
            } else {
                alterations.add(revision);
            }
        }
        if (!renames.isEmpty()) {
            new Renames(target, ownership).run(renames);
        }
        if (!alterations.isEmpty()) {
            new Alterations(
                            settings,
                            source.isReplayed(),
                            target,
                            ownership,
                            reporter,
                            definitionsOf(alterations),
                            progress.tables())
                    .run(alterations);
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
}

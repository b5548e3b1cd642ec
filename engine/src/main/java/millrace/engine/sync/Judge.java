package millrace.engine.sync;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import millrace.api.Change;
import millrace.api.Conflict;
import millrace.api.data.Micros;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.Transaction;
import millrace.api.sync.Settlement;
import millrace.engine.script.Draft;
import millrace.engine.setup.ConflictRule;
import millrace.engine.setup.Settings;
import org.jspecify.annotations.Nullable;

/** Decides conflicts by the rules and the scripts, and keeps the account of them until it is stored. */
final class Judge {
    private final Settings settings;
    private final List<Settlement> settled = new ArrayList<>();

    /** Two changes that cannot both stand: to one row, or with one {@code unique} value. */
    record Dispute(Pair pair, RowChange atHub, RowChange atBranch, boolean unique, boolean late) {}

    Judge(Settings settings) {
        this.settings = settings;
    }

    /** Returns whether the hub's change stands. */
    boolean decide(Dispute dispute) {
        Pair pair = dispute.pair();
        Question question = new Question(draft(pair, dispute.atHub()), draft(pair, dispute.atBranch()));
        settings.scriptsOf(pair.hub).conflict(question, dispute.late());
        Boolean chosen = question.hubWins;
        boolean hubWins = chosen != null
                ? chosen
                : pair.rule.favoursSource(
                        dispute.atHub().transaction().commitEpochMicros(),
                        dispute.atBranch().transaction().commitEpochMicros());
        note(dispute, (chosen != null ? ConflictRule.SCRIPT : pair.rule).toString(), hubWins);
        return hubWins;
    }

    /** For a conflict that leaves no choice. The reason stands in the rule's place. */
    void note(Dispute dispute, String reason, boolean hubWins) {
        RowChange own = dispute.atBranch();
        Table hub = dispute.pair().hub;
        settled.add(new Settlement(
                hub.name(),
                own.table()
                        .describe(
                                requireNonNullElse(own.after(), own.identity()),
                                own.table().keyInOrder()),
                dispute.unique() ? "unique" : word(dispute.atHub()) + "-" + word(own),
                reason,
                hubWins,
                dispute.late(),
                Values.version(dispute.atHub()),
                Values.version(own),
                Instant.now()));
    }

    /** For a truncation at the branch that the hub cannot repeat safely. */
    void noteDiscarded(Pair pair, Transaction truncation) {
        Settlement.Version emptied = new Settlement.Version(null, Micros.toInstant(truncation.commitEpochMicros()));
        settled.add(new Settlement(
                pair.hub.name(), "all rows", "truncate", "reloaded", true, false, emptied, emptied, Instant.now()));
    }

    /** Those since the last call. */
    List<Settlement> take() {
        List<Settlement> taken = List.copyOf(settled);
        settled.clear();
        return taken;
    }

    private static String word(RowChange change) {
        return change.operation().name().toLowerCase(Locale.ROOT);
    }

    private static Draft draft(Pair pair, RowChange change) {
        return new Draft(change.table().equals(pair.rising) ? pair.branchLayout : pair.hubLayout, change, row -> row)
                .seal();
    }

    private static final class Question implements Conflict {
        private final Change source;
        private final Change target;
        private @Nullable Boolean hubWins;

        Question(Change source, Change target) {
            this.source = source;
            this.target = target;
        }

        @Override
        public Change source() {
            return source;
        }

        @Override
        public Change target() {
            return target;
        }

        @Override
        public void resolve(Change winner) {
            if (!source.equals(winner) && !target.equals(winner)) {
                throw new IllegalArgumentException("resolve takes the conflict's own source() or target()");
            }
            hubWins = source.equals(winner);
        }

        @Override
        public String toString() {
            return target.toString();
        }
    }
}

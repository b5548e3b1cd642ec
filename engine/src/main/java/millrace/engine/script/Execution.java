package millrace.engine.script;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import millrace.api.Change;
import millrace.api.ExecuteError;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.target.Destination;
import millrace.engine.script.Journal.Stage;
import org.jspecify.annotations.Nullable;

/** The execute events for one table's changes, in a load and in the log alike. */
final class Execution {
    private final Scripting scripting;
    private final Scripts scripts;
    private final Scripts mapping;
    private final Layout layout;
    private final UnaryOperator<Row> completion;
    private final boolean canFetch;

    /** A change on its way to the target. */
    final class Pending {
        private final RowChange given;
        private final Draft draft;
        private Stage stage;
        private int refusals;
        private boolean written;

        private Pending(RowChange given, Journal.Entry past) {
            this.given = given;
            this.draft = new Draft(layout, past.change(), completion);
            this.stage = past.stage();
            this.refusals = past.refusals();
            if (stage == Stage.ABORTED) {
                draft.abort();
            }
        }

        void noteIn(Journal journal) {
            // One that is aborted once it is written stays written.
            Stage reached = !written && isAborted() ? Stage.ABORTED : stage;
            journal.note(given, new Journal.Entry(reached == Stage.UNSEEN ? given : change(), reached, refusals));
        }

        RowChange change() {
            return draft.result();
        }

        boolean isAborted() {
            return draft.isAborted();
        }

        void markWritten() {
            written = true;
        }

        /** On the Writer's thread. */
        void before() {
            if (stage == Stage.UNSEEN) {
                give(() -> scripts.give(Hook.BEFORE_EXECUTE, draft, script -> script.onBeforeExecute(draft)));
                stage = Stage.READY;
            }
        }

        /** On the Writer's thread. */
        void after() {
            if (written && stage != Stage.DONE) {
                draft.seal();
                give(() -> scripts.all()
                        .forEach(each -> each.call(Hook.AFTER_EXECUTE, draft, script -> script.onAfterExecute(draft))));
                stage = Stage.DONE;
            }
        }

        /**
         * A fetch gives the mapping events. Its turn at those is taken beforehand, since the script may by then hold a lock of its own
         * that the Reader's event is waiting for.
         */
        private void give(Runnable events) {
            Runnable giving = () -> {
                events.run();
                if (canFetch) {
                    draft.completeIfRekeyed();
                }
            };
            if (mapping.isEmpty() || !draft.mayFetch()) {
                giving.run();
            } else {
                mapping.asReader(() -> {
                    giving.run();
                    return true;
                });
            }
        }

        /**
         * Asks the scripts about a refusal, until the change is written or skipped. Returns false if they leave it to {@code on-error}.
         *
         * @param attempt writes it once more, and returns the refusal if there is one
         */
        boolean settle(ReplicationException first, Function<RowChange, @Nullable ReplicationException> attempt) {
            ReplicationException cause = first;
            if (stage == Stage.GIVEN_UP) {
                return false;
            }
            while (cause != null) {
                Refusal refusal = new Refusal(draft, cause, ++refusals);
                scripting.asWriter(() ->
                        give(() -> scripts.give(Hook.EXECUTE_ERROR, draft, script -> script.onExecuteError(refusal))));
                if (isAborted()) {
                    scripting.outlived(cause);
                    return true;
                }
                if (refusal.pause == null) {
                    stage = Stage.GIVEN_UP;
                    return false;
                }
                scripting.outlived(cause);
                scripting.rest(refusal.pause);
                cause = attempt.apply(change());
            }
            markWritten();
            return true;
        }
    }

    Execution(Scripting scripting, Destination destination, UnaryOperator<Row> completion, boolean canFetch) {
        this.scripting = scripting;
        this.scripts = scripting.of(destination.table());
        this.mapping = scripts.mapping();
        this.layout = Layout.of(destination);
        this.completion = completion;
        this.canFetch = canFetch;
    }

    Pending of(RowChange change) {
        return new Pending(change, Journal.unseen(change));
    }

    Pending of(RowChange change, Journal journal) {
        return new Pending(change, journal.recall(change));
    }

    private static final class Refusal implements ExecuteError {
        private final Draft change;
        private final ReplicationException cause;
        private final int attempt;

        @Nullable
        Duration pause;

        Refusal(Draft change, ReplicationException cause, int attempt) {
            this.change = change;
            this.cause = cause;
            this.attempt = attempt;
        }

        @Override
        public Change change() {
            return change;
        }

        @Override
        public Throwable cause() {
            return cause;
        }

        @Override
        public int attempt() {
            return attempt;
        }

        @Override
        public void retryAfter(Duration wait) {
            pause = requireNonNull(wait);
        }

        @Override
        public void skip() {
            change.abort();
        }
    }
}

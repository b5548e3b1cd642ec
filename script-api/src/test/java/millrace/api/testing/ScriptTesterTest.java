package millrace.api.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import millrace.api.Change;
import millrace.api.Cycle;
import millrace.api.ExecuteError;
import millrace.api.Operation;
import millrace.api.Refresh;
import millrace.api.ReplicationScript;
import org.junit.jupiter.api.Test;

class ScriptTesterTest {
    @Test
    void itPassesChangesThroughAScript() throws Exception {
        ScriptTester tester = new ScriptTester(new ReplicationScript() {
            @Override
            public void onBeforeMapping(Change source) {
                if (Integer.valueOf(900).equals(source.after("id"))) {
                    source.abort();
                }
            }

            @Override
            public void onAfterMapping(Change source, Change target) {
                target.keepRow();
                target.setAfter("deleted", source.operation() == Operation.DELETE);
            }

            @Override
            public void onAfterMirroring(Cycle cycle) {
                log("done");
            }
        });
        tester.mirror(
                TestChange.insert("t", Map.of("id", 900)),
                TestChange.delete("t", Map.of("id", 1)).withColumns("deleted"));
        assertThat(tester.written()).extracting(TestChange::row).containsExactly(Map.of("deleted", true));
        assertThat(tester.written().get(0).operation()).isEqualTo(Operation.UPDATE);
        assertThat(tester.log()).containsExactly("done");
    }

    @Test
    void itRetriesAndThenStops() throws Exception {
        ScriptTester tester = new ScriptTester(new ReplicationScript() {
                    @Override
                    public void onBeforeTruncate(Refresh refresh) {
                        refresh.cancel();
                    }

                    @Override
                    public void onExecuteError(ExecuteError error) {
                        if (error.attempt() < 3) {
                            error.retryAfter(Duration.ofHours(error.attempt()));
                        }
                    }

                    @Override
                    public void onCriticalError(Throwable error) {
                        log("stopping");
                    }
                })
                .refusing(change -> Integer.valueOf(2).equals(change.after("id")));
        tester.refresh(TestChange.loaded("t", Map.of("id", 1)));
        assertThatThrownBy(() -> tester.refresh(TestChange.loaded("t", Map.of("id", 2))))
                .hasMessageContaining("refused");
        assertThat(tester.written()).hasSize(1);
        assertThat(tester.pauses()).containsExactly(Duration.ofHours(1), Duration.ofHours(2));
        assertThat(tester.log()).containsExactly("stopping");
    }
}

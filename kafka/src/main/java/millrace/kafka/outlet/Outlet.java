package millrace.kafka.outlet;

import java.util.Map;
import java.util.Set;
import millrace.api.connector.Problem;
import millrace.kafka.envelope.Message;
import org.jspecify.annotations.Nullable;

/**
 * Takes one replication's records and keeps its state. Both kinds of state are texts by key, and in a change to them a null removes the
 * key. One thread at a time calls it.
 */
public interface Outlet extends AutoCloseable {
    static void apply(Map<String, @Nullable String> changes, Map<String, String> state) {
        changes.forEach((key, value) -> state.compute(key, (same, former) -> value));
    }

    static Problem lostState(String cause) {
        return new Problem(
                null,
                cause,
                "delete the topic if a broker has created it anew, and run with `load: replace`. At a PostgreSQL source, drop the former replication's slot and publication, which hold its log");
    }

    /** Names the cluster. */
    String identity();

    /** What was committed together with records. */
    Map<String, String> state();

    /** The states of the other replications that may write to these topics, by where each is kept, as far as it can see. */
    default Map<String, Map<String, String>> neighbours(Set<String> topics) {
        return Map.of();
    }

    /** What any process may write, outside transactions. For a writer, fails if it has been replaced. */
    Map<String, String> notes();

    void note(Map<String, @Nullable String> changes);

    /** Whether some process is the writer. */
    boolean isOwned();

    /** Becomes the one writer, or returns null if another process is. */
    @Nullable
    Sender claim();

    /** Fences off any writer. From then on {@link #state} has all that the former ones committed. */
    Sender seize();

    /** For those of the topics that exist, what tells each from an earlier one of its name. */
    Map<String, String> incarnations(Set<String> topics);

    void create(String topic);

    /** Whether a topic that exists holds a committed record, or has lost some to retention that its consumers may hold. */
    boolean holdsRecords(String topic);

    /** Also true where it cannot tell. */
    default boolean mayHoldRecords(String topic) {
        return holdsRecords(topic);
    }

    /** Undoes what is uncommitted. Any thread may call this. */
    @Override
    void close();

    /** The writer's transactions, each of which begins by itself. Once a call has failed, all later ones do. */
    interface Sender {
        /** May wait for room. A failure may show only at a later call, and at the latest at the commit. */
        void send(Message message);

        /** Commits the records together with these changes to the state, durably. */
        void commit(Map<String, @Nullable String> changes);

        void abort();

        /** Whether the open transaction has used up so much of its time that it should be committed if it can be. */
        boolean isAging();
    }
}

package millrace.kafka.target;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import millrace.api.connector.ReplicationException;
import millrace.api.data.TableName;
import millrace.api.target.Destination;
import millrace.api.target.Tally;
import millrace.kafka.envelope.Envelopes;
import millrace.kafka.envelope.Layout;
import millrace.kafka.envelope.Message;
import millrace.kafka.envelope.Provenance;
import millrace.kafka.outlet.Outlet;

/** The owner's one open transaction, which its loaders, its applier and its changes to the state take turns in. */
final class Publisher {
    final State state;
    final Envelopes envelopes;

    private final Outlet.Sender sender;
    private final Provenance provenance;
    private final Map<TableName, Long> unfitValues = new HashMap<>();

    Publisher(Outlet.Sender sender, State state, Provenance provenance) {
        this.sender = sender;
        this.state = state;
        this.provenance = provenance;
        this.envelopes = new Envelopes(state.lastStamp());
    }

    Layout layoutOf(Destination destination) {
        return new Layout(
                destination, provenance, state.defaults(destination.table().name()));
    }

    void send(Message message) {
        sender.send(message);
        if (message.unfitValues() > 0) {
            unfitValues.merge(message.table(), (long) message.unfitValues(), Long::sum);
        }
    }

    void commit(Consumer<State.Changes> edit) {
        state.commit(sender, changes -> {
            edit.accept(changes);
            changes.stamp(envelopes.lastStamp());
            unfitValues.forEach((table, count) -> changes.count(table, Tally.NONE, count));
        });
        unfitValues.clear();
    }

    boolean isAging() {
        return sender.isAging();
    }

    void abort() {
        unfitValues.clear();
        sender.abort();
    }

    /** For one that is closed, whose failure may be the very reason. A sender that has failed commits nothing more. */
    void abandon() {
        try {
            abort();
        } catch (ReplicationException e) {
            // Its next call says so.
        }
    }
}

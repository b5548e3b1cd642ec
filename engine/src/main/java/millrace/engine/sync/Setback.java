package millrace.engine.sync;

import java.util.Collection;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.TableName;
import millrace.engine.setup.Strandings;

/** A failure of the way back, which either another round gets past or the user has to mend. */
record Setback(ReplicationException failure, Collection<Pair> pairs) {
    /** What to throw, given how far the branch's log is settled. */
    ReplicationException judge(Shapes shapes, Position settled) {
        if (!failure.isOfAlteredTable()) {
            return ofWriting();
        }
        return shapes.tryNext(failure, settled) ? ReplicationException.changed(failure.table()) : ofReading();
    }

    /** A stream in a former shape ends before any later change to its table. */
    private ReplicationException ofWriting() {
        return pairs.stream()
                .filter(pair -> failure.cameWhileWriting(pair.rising.name()) && pair.isFormer())
                .findAny()
                .map(pair -> Uplink.reversed(
                        failure,
                        "The change is from before the table was altered, so no later one mends it. You can also "
                                + Strandings.skipping(pair.hub.name())))
                .orElseGet(() -> Uplink.reversed(failure));
    }

    private ReplicationException ofReading() {
        TableName table = pairs.stream()
                .filter(pair -> pair.logged.name().equals(failure.table()))
                .map(pair -> pair.hub.name())
                .findAny()
                .orElse(failure.table());
        return ReplicationException.stop(new Problem(
                table,
                "the target changed its rows before it was altered, and those changes cannot be read: "
                        + failure.getMessage(),
                Strandings.skipping(table)));
    }
}

package millrace.api.connector;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import millrace.api.data.TableName;
import millrace.api.source.Source;
import org.jspecify.annotations.Nullable;

/** A database's staging tables. Every failure is a {@link ReplicationException}. Each call but {@link #subscribe} connects for itself. */
public interface Stage {
    /** How long CD and UOW rows are kept, unless a capture says otherwise. */
    Duration USUAL_RETENTION = Duration.ofDays(7);

    /** Found by {@link java.util.ServiceLoader}. */
    interface Opener {
        /** Empty if that engine cannot hold a stage. Does not connect. */
        Optional<Stage> open(Connector engine, Address address);
    }

    /** The source that the stage's capture reads, from which its subscribers can load. */
    interface Origin {
        /** Its cells can be read by any engine. */
        Source connect();

        /** Returns once the stage has all that was committed there before the call. */
        void catchUp();

        /** Waits for a turn to hold a snapshot, and returns what ends that turn. */
        Runnable takeTurn();
    }

    /** A CCD that another program fills, and the table that it stands for. */
    record External(String ccd, String table, List<String> key, boolean complete, boolean condensed) {}

    /** Rows that were removed, and the subscribers that still needed some of them. */
    record Pruned(long changes, long transactions, Set<String> overtaken) {}

    /** A table that subscribers can name, with the rows of its CD and of its CCD if it has them. */
    record Size(
            TableName table,
            @Nullable Long cdRows,
            @Nullable Long ccdRows) {}

    /** The lag is the age of the oldest change that it lacks. Null if it lacks some whose age is not known. */
    record Subscriber(String name, String id, @Nullable Duration lag) {}

    record Report(List<Size> tables, long transactions, Duration retention, List<Subscriber> subscribers) {}

    /** The stage as the source of the replication of this name. */
    Source subscribe(String name, @Nullable Origin origin);

    void register(External external);

    /** If {@code lingering}, rows stay until their subscribers had them at the call before too, since a `verify` may be about to read them. */
    Pruned prune(boolean lingering);

    /** Has every later pruning keep rows for at most this long. */
    void retain(Duration retention);

    Report report();
}

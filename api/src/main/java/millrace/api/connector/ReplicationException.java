package millrace.api.connector;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import millrace.api.data.TableName;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit for the user: it names the cause and the remedy, and holds no password. */
public final class ReplicationException extends RuntimeException {
    /** What the engine does about it. */
    public enum Kind {
        /** A lost link, a restart or a lock time-out. The engine reconnects and resumes from the stored position. */
        TRANSIENT,
        /** The target refused a change. The engine tries source order, and stops if that is refused too. */
        REJECTED,
        /** The source's tables are no longer as they were surveyed. The engine sets up again. */
        CHANGED,
        /** The log cannot say what became of one table. The engine loads that again, if it may. */
        STALE,
        /** Only a person can mend it. */
        FATAL
    }

    private final Kind kind;

    private final transient @Nullable TableName table;
    private transient @Nullable TableName written;
    private boolean crowded;
    private boolean ofMapping;
    private boolean alteredNothing;

    public ReplicationException(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, message, cause, null);
    }

    private ReplicationException(Kind kind, String message, @Nullable Throwable cause, @Nullable TableName table) {
        super(message, cause);
        this.kind = kind;
        this.table = table;
    }

    public static ReplicationException changed(TableName table) {
        return new ReplicationException(Kind.CHANGED, table + " has changed at the source", null, table);
    }

    /** The message is the cause alone, since the remedy depends on the settings. */
    public static ReplicationException stale(TableName table, String cause) {
        return new ReplicationException(Kind.STALE, cause, null, table);
    }

    /** For a truncation whose rows the target cannot pick out. */
    public static ReplicationException emptiedInPart(TableName table) {
        return stale(table, "some of its partitions were truncated, and the target cannot tell which rows they held");
    }

    /** The table of a failure that is {@code CHANGED} or {@code STALE}. */
    public TableName table() {
        return requireNonNull(table);
    }

    public static ReplicationException stop(Problem problem) {
        return stop(List.of(problem));
    }

    public static ReplicationException stop(List<Problem> problems) {
        return new ReplicationException(
                Kind.FATAL, problems.stream().map(Problem::toString).collect(joining("\n")), null);
    }

    public static ReplicationException retry(String message) {
        return new ReplicationException(Kind.TRANSIENT, message, null);
    }

    /** Says whose changes were being applied. */
    public ReplicationException whileWriting(TableName changed) {
        written = changed;
        return this;
    }

    public boolean cameWhileWriting(TableName changed) {
        return changed.equals(written);
    }

    /** Says that the target has no room, in locks or in memory, for all the tables of one transaction. */
    public ReplicationException crowded() {
        crowded = true;
        return this;
    }

    public boolean isCrowded() {
        return crowded;
    }

    /** Says that its table is one mapping, and not the source's table that others may share. */
    public ReplicationException ofMapping() {
        ofMapping = true;
        return this;
    }

    public boolean isOfMapping() {
        return ofMapping;
    }

    /** Says that an alteration was refused at its first statement. */
    public ReplicationException alteredNothing() {
        alteredNothing = true;
        return this;
    }

    public boolean hasAlteredNothing() {
        return alteredNothing;
    }

    /** Whether it sends the user to one of the remedies that {@link Problem} has. */
    public boolean names(String remedy) {
        return String.valueOf(getMessage()).contains(remedy);
    }

    public Kind kind() {
        return kind;
    }

    /** Whether it only says that a table is not as it was taken to be. */
    public boolean isOfAlteredTable() {
        return kind == Kind.CHANGED || kind == Kind.STALE;
    }
}

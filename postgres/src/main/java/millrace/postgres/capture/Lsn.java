package millrace.postgres.capture;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/**
 * An offset in the log. As a position, it comes after every transaction whose commit record starts below it. Only the offset counts
 * for its order and equality.
 *
 * @param lastCommit where the record of the last commit that the stream sent before it starts. If none is known, the offset from
 *     which the stream sent none.
 * @param lastCommitMicros that commit's time, or 0 if none is known
 */
public record Lsn(long offset, long lastCommit, long lastCommitMicros) implements Position {
    private static final String OFFSET = "(\\p{XDigit}{1,8}/\\p{XDigit}{1,8})";
    private static final Pattern STORED = Pattern.compile(OFFSET + "(?:" + PROOF + OFFSET + "@(-?\\d{1,18}))?");

    public Lsn(long offset) {
        this(offset, offset, 0);
    }

    public static Lsn parse(String text) {
        Matcher parts = STORED.matcher(text);
        if (!parts.matches()) {
            throw ReplicationException.stop(Problem.ofOtherSource("a PostgreSQL source"));
        }
        return parts.group(2) == null
                ? new Lsn(parseOffset(text))
                : new Lsn(parseOffset(parts.group(1)), parseOffset(parts.group(2)), Long.parseLong(parts.group(3)));
    }

    private static long parseOffset(String text) {
        return LogSequenceNumber.valueOf(text).asLong();
    }

    static long offsetOf(Position position) {
        return ((Lsn) position).offset;
    }

    /** A later position, with no commit in between. */
    Lsn movedTo(long later) {
        return new Lsn(later, lastCommit, lastCommitMicros);
    }

    @Override
    public boolean covers(Position other) {
        return offset >= offsetOf(other);
    }

    @Override
    public OptionalLong asNumber() {
        return OptionalLong.of(offset);
    }

    @Override
    public String stored() {
        return this + PROOF + new Lsn(lastCommit) + "@" + lastCommitMicros;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Lsn lsn && lsn.offset == offset;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(offset);
    }

    @Override
    public String toString() {
        return (Long.toHexString(offset >>> 32) + "/" + Integer.toHexString((int) offset)).toUpperCase(Locale.ROOT);
    }
}

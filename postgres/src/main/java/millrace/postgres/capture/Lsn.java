package millrace.postgres.capture;

import java.util.Locale;
import java.util.OptionalLong;
import millrace.api.data.Position;
import org.postgresql.replication.LogSequenceNumber;

/** An offset in the log. As a position, it comes after every transaction whose commit record starts below it. */
public record Lsn(long offset) implements Position {
    public static Lsn parse(String text) {
        return new Lsn(LogSequenceNumber.valueOf(text).asLong());
    }

    static long offsetOf(Position position) {
        return ((Lsn) position).offset;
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
    public String toString() {
        return (Long.toHexString(offset >>> 32) + "/" + Integer.toHexString((int) offset)).toUpperCase(Locale.ROOT);
    }
}

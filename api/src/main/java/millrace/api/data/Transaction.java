package millrace.api.data;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A source transaction, shared by its changes. The commit time is by the source's clock. */
public record Transaction(long id, long commitEpochMicros) {
    public Instant commitTime() {
        return Instant.EPOCH.plus(commitEpochMicros, ChronoUnit.MICROS);
    }
}

package millrace.api.data;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times as logs give them and as Millrace's own tables store them: in microseconds since 1970. */
public final class Micros {
    private Micros() {}

    public static long now() {
        return of(Instant.now());
    }

    public static long of(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    public static Instant toInstant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}

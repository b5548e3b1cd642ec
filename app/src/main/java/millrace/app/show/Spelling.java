package millrace.app.show;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import millrace.api.target.TableProgress;
import org.jspecify.annotations.Nullable;

/** How values are spelled in results. */
final class Spelling {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private Spelling() {}

    static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    /** To a reader of the copy, a repair is a reload. */
    static String phase(TableProgress.Phase phase) {
        return word(phase.isReload() ? TableProgress.Phase.RELOADING : phase);
    }

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** In this machine's zone, as the lines of a run are. */
    static String time(Instant instant) {
        return TIME.format(instant.atZone(ZoneId.systemDefault()));
    }

    static String lag(@Nullable Duration lag) {
        return lag == null ? "unknown" : String.format(Locale.ROOT, "%.1f s", lag.toMillis() / 1e3);
    }
}

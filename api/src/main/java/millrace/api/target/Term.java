package millrace.api.target;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;

/** One owner's term. The id tells it from the same epoch of a replication that was dropped and set up anew. */
public record Term(String id, long epoch) {
    private static final int MAX_NAME_IN_ID = 30;

    /** Enough of the name for a person to recognise it at the source, and enough chance to make it unique there. */
    public static String newId(String replication) {
        String readable = replication.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        return readable.substring(0, Math.min(readable.length(), MAX_NAME_IN_ID)) + "_"
                + HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 12);
    }
}

package millrace.kafka.source.envelope;

/** Why a record cannot be applied exactly. Whoever knows where the record is makes a stop of it. */
public final class Unreadable extends RuntimeException {
    private static final String MEND_PRODUCER =
            "have the topic written by Debezium or Millrace alone, with Connect's JsonConverter, schemas.enable=true and no"
                    + " transform that changes the envelope, or give the table `skip: true`";

    private final String remedy;

    public Unreadable(String cause, String remedy) {
        super(cause, null, false, false);
        this.remedy = remedy;
    }

    /** For what no producer of envelopes writes. */
    public static Unreadable malformed(String cause) {
        return new Unreadable(cause, MEND_PRODUCER);
    }

    /** For a value that has lost something on its way into the topic. */
    static Unreadable inexact(String cause, String setting) {
        return new Unreadable(
                cause,
                "give Debezium's connector " + setting
                        + ", or name the column in its column.exclude.list, and have it take"
                        + " a new snapshot into a new topic. Or give the table `skip: true`");
    }

    Unreadable inColumn(String column) {
        return new Unreadable("in the column " + column + ", " + getMessage(), remedy);
    }

    public String remedy() {
        return remedy;
    }
}

package millrace.mysql.session;

import java.security.cert.CertificateException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException.Kind;
import millrace.sql.Policy;

/** The one table from an error's number to what is done about it. */
public final class Failures {
    public static final int DUPLICATE_KEY = 1062;

    /** A privilege of the server's, of a database's, of a table's or of a column's. */
    private static final Set<Integer> DENIED = Set.of(1227, 1044, 1142, 1143);

    private static final Policy LOGIN = new Policy(
            Kind.FATAL, "check the user, the password and the TLS options in the address." + Policy.PERCENT_SIGNS);

    private static final Map<Integer, Policy> POLICIES = Map.ofEntries(
            Map.entry(1021, Policy.LACKING), // the disk is full
            Map.entry(1040, Policy.LACKING), // too many connections
            Map.entry(1045, LOGIN),
            Map.entry(1049, Policy.NO_DATABASE),
            Map.entry(1114, Policy.LACKING), // a table is full
            Map.entry(1130, LOGIN),
            Map.entry(
                    1153,
                    new Policy(Kind.FATAL, "raise the server's max_allowed_packet, and run again. Nothing is lost")),
            Map.entry(1203, Policy.LACKING),
            Map.entry(1205, new Policy(Kind.TRANSIENT, "try again when the table is less busy")),
            Map.entry(1226, Policy.LACKING),
            Map.entry(
                    1236,
                    new Policy(
                            Kind.FATAL,
                            "if the source has purged or lost that part of its log, " + Problem.RELOAD_ALL)),
            Map.entry(1265, Policy.REFUSED_ROW), // a value would be cut
            Map.entry(1290, Policy.READ_ONLY),
            Map.entry(1317, Policy.PASSING), // the statement was killed
            Map.entry(1364, Policy.REFUSED_ROW), // a column has no default
            Map.entry(1366, Policy.REFUSED_ROW), // a value is not of the column's type or character set
            Map.entry(1461, Policy.LACKING), // too many prepared statements
            Map.entry(1644, Policy.REFUSED_ROW), // a trigger's SIGNAL
            Map.entry(1927, Policy.PASSING), // the connection was killed
            Map.entry(3819, Policy.REFUSED_ROW)); // a CHECK

    private Failures() {}

    public static boolean isDenied(SQLException failure) {
        return DENIED.contains(failure.getErrorCode());
    }

    static Policy policy(SQLException failure) {
        SQLException cause = first(failure);
        // The driver gives this the code of a lost connection, and no cause.
        if (String.valueOf(cause.getMessage()).contains("SSL hostname verification failed")) {
            return LOGIN;
        }
        for (Throwable deeper = cause; deeper != null; deeper = deeper.getCause()) {
            if (deeper instanceof CertificateException || deeper instanceof javax.net.ssl.SSLPeerUnverifiedException) {
                return LOGIN;
            }
        }
        return isDenied(cause)
                ? Policy.NO_PRIVILEGE
                : POLICIES.getOrDefault(cause.getErrorCode(), Policy.of(cause, Map.of()));
    }

    static String words(SQLException failure) {
        return String.valueOf(first(failure).getMessage()).replaceAll("\\(conn=\\d+\\) ", "");
    }

    /** A batch's failure wraps that of its first statement to fail. */
    public static SQLException first(SQLException failure) {
        return failure instanceof BatchUpdateException && failure.getCause() instanceof SQLException cause
                ? cause
                : failure;
    }
}

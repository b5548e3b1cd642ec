package millrace.mysql.session;

import java.security.cert.CertificateException;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException.Kind;
import millrace.sql.Policy;
import org.mariadb.jdbc.export.MaxAllowedPacketException;

/** The one table from an error's number to what is done about it. */
public final class Failures {
    public static final int DUPLICATE_KEY = 1062;
    public static final int ROW_TOO_LARGE = 1118;
    public static final int RESULT_TOO_LARGE = 1301;

    /** A privilege of the server's, of a database's, of a table's or of a column's. */
    private static final Set<Integer> DENIED = Set.of(1227, 1044, 1142, 1143);

    /** A table, or a column. */
    private static final Set<Integer> UNKNOWN = Set.of(1146, 1054);

    private static final Policy LOGIN = new Policy(
            Kind.FATAL, "check the user, the password and the TLS options in the address." + Policy.PERCENT_SIGNS);

    private static final Policy TOO_LARGE =
            new Policy(Kind.FATAL, "raise the server's max_allowed_packet, and run again. Nothing is lost");

    private static final Map<Integer, Policy> POLICIES = Map.ofEntries(
            Map.entry(1020, Policy.PASSING), // a row changed after the snapshot, under innodb_snapshot_isolation
            Map.entry(1021, Policy.LACKING), // the disk is full
            Map.entry(1037, Policy.LACKING), // memory
            Map.entry(1040, Policy.LACKING), // too many connections
            Map.entry(1041, Policy.LACKING), // memory
            Map.entry(1045, LOGIN),
            Map.entry(1049, Policy.NO_DATABASE),
            Map.entry(1114, Policy.LACKING), // a table is full
            Map.entry(ROW_TOO_LARGE, Policy.REFUSED_ROW),
            Map.entry(1130, LOGIN),
            Map.entry(1135, Policy.LACKING), // threads
            Map.entry(1153, TOO_LARGE),
            Map.entry(
                    1197,
                    new Policy(Kind.FATAL, "raise the server's max_binlog_cache_size, and run again. Nothing is lost")),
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
            Map.entry(RESULT_TOO_LARGE, TOO_LARGE),
            Map.entry(1317, Policy.PASSING), // the statement was killed
            Map.entry(1364, Policy.REFUSED_ROW), // a column has no default
            Map.entry(1366, Policy.REFUSED_ROW), // a value is not of the column's type or character set
            Map.entry(1412, Policy.PASSING), // a table was rebuilt after the snapshot
            Map.entry(1461, Policy.LACKING), // too many prepared statements
            Map.entry(1526, Policy.REFUSED_ROW), // no partition takes it
            Map.entry(1615, Policy.PASSING), // a prepared statement has to be prepared again
            Map.entry(1644, Policy.REFUSED_ROW), // a trigger's SIGNAL
            Map.entry(1792, Policy.READ_ONLY), // transaction_read_only
            Map.entry(1836, Policy.READ_ONLY), // innodb_read_only
            Map.entry(1927, Policy.PASSING), // the connection was killed
            Map.entry(3643, Policy.REFUSED_ROW), // a shape has another SRID than its column
            Map.entry(3819, Policy.REFUSED_ROW)); // a CHECK

    private Failures() {}

    public static boolean isDenied(SQLException failure) {
        return DENIED.contains(failure.getErrorCode());
    }

    public static boolean isUnknownName(SQLException failure) {
        return UNKNOWN.contains(failure.getErrorCode());
    }

    /** Whether the last statement left one of these warnings. The server is asked only if it has said that there are some. */
    public static boolean warned(Connection connection, Set<Integer> codes) throws SQLException {
        for (SQLWarning warning = connection.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (codes.contains(warning.getErrorCode())) {
                return true;
            }
        }
        return false;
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
            if (deeper instanceof MaxAllowedPacketException) {
                return TOO_LARGE;
            }
        }
        return isDenied(cause)
                ? Policy.NO_PRIVILEGE
                : POLICIES.getOrDefault(cause.getErrorCode(), Policy.of(cause, Map.of()));
    }

    static String words(SQLException failure) {
        return String.valueOf(first(failure).getMessage()).replaceAll("\\(conn=\\d+\\) ", "");
    }

    /** A batch's failure wraps that of its first statement to fail. The driver may do so twice, and leave out the state. */
    public static SQLException first(SQLException failure) {
        return failure instanceof BatchUpdateException && failure.getCause() instanceof SQLException cause
                ? first(cause)
                : failure;
    }
}

package millrace.postgres.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.FileNotFoundException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.ReplicationException.Kind;
import millrace.sql.Policy;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The one table from an error's code to what is done about it. */
final class Failures {
    private static final Policy LOGIN = new Policy(
            Kind.FATAL,
            "check the user, the password and the TLS options in the address, and the server's pg_hba.conf."
                    + Policy.PERCENT_SIGNS);

    private static final Policy LOST_SNAPSHOT = new Policy(
            Kind.TRANSIENT,
            "the session that held the snapshot was ended. Let Millrace's sessions stay idle in a transaction while it loads");

    private static final Policy NO_TEXT = new Policy(
            Kind.FATAL,
            "correct the values at the source that are not text in its database's encoding, or in UTF-8 if that is SQL_ASCII");

    private static final Policy NO_TEXT_IN_LOG =
            new Policy(Kind.FATAL, NO_TEXT.remedy() + ". Then " + Problem.RELOAD_ALL);

    /** By the server's function, for codes that mean other things elsewhere. */
    private static final Map<String, Policy> BY_ROUTINE =
            Map.of("ImportSnapshot", LOST_SNAPSHOT, "SetTransactionSnapshot", LOST_SNAPSHOT);

    /** The server has no code for an object that is dropped under a query of the catalog, and does not translate these. */
    private static final Pattern OF_DROPPED_OBJECT =
            Pattern.compile("cache lookup failed|could not open relation with OID");

    /** By the whole code, or else by its class. */
    private static final Map<String, Policy> POLICIES = Map.ofEntries(
            Map.entry("08004", LOGIN),
            Map.entry("08P01", Policy.OTHER),
            Map.entry("25006", Policy.READ_ONLY),
            Map.entry("28", LOGIN),
            Map.entry("42501", Policy.NO_PRIVILEGE),
            Map.entry("53", Policy.LACKING),
            Map.entry(
                    "53400",
                    new Policy(
                            Kind.FATAL,
                            "raise the limit that the server names; a load needs one more replication slot")),
            Map.entry("54", Policy.REFUSED_ROW),
            Map.entry("55006", Policy.PASSING),
            Map.entry("55P03", new Policy(Kind.TRANSIENT, "try again when the table is less busy")),
            Map.entry("57", Policy.PASSING),
            Map.entry("99999", new Policy(Kind.FATAL, "check the address's host and port")),
            Map.entry("P0", Policy.REFUSED_ROW));

    private Failures() {}

    static ReplicationException translate(SQLException failure, String doing, String role, Address address) {
        SQLException cause = requireNonNullElse(failure.getNextException(), failure);
        return policy(cause).explain(doing, role, address, words(cause), failure);
    }

    /** For a failure while a source's rows are read, which no target has refused. */
    static ReplicationException translateReading(
            SQLException failure, boolean ofLog, String doing, String role, Address address) {
        return SqlStates.OF_ENCODING.contains(String.valueOf(failure.getSQLState()))
                ? (ofLog ? NO_TEXT_IN_LOG : NO_TEXT).explain(doing, role, address, words(failure), failure)
                : translate(failure, doing, role, address);
    }

    /** Whether work on the catalog has met something that was dropped or renamed after it was seen. */
    static boolean isOfDroppedObject(SQLException failure) {
        return SqlStates.OF_MISSING_TABLE.contains(String.valueOf(failure.getSQLState()))
                || OF_DROPPED_OBJECT.matcher(words(failure)).lookingAt();
    }

    private static Policy policy(SQLException failure) {
        String code = requireNonNullElse(failure.getSQLState(), "XX000");
        ServerErrorMessage server = serverMessage(failure);
        if (isOfCertificate(failure)) {
            return LOGIN;
        }
        if (server != null && code.equals("55000") && "CheckMyDatabase".equals(server.getRoutine())) {
            // The database takes no connections just now.
            return Policy.PASSING;
        }
        if (server != null && code.equals("08P01") && server.getRoutine() == null) {
            // PgBouncer gives every error of its own this code, and most are of a server that is away.
            return Policy.UNREACHABLE;
        }
        String routine = server == null ? "" : String.valueOf(server.getRoutine());
        return BY_ROUTINE.getOrDefault(routine, Policy.of(failure, POLICIES));
    }

    /** The driver gives these the code of a lost connection, and its messages are translated. */
    private static boolean isOfCertificate(SQLException failure) {
        return failure.getCause() instanceof FileNotFoundException
                || (failure.getCause() instanceof SSLHandshakeException handshake
                        && handshake.getCause() instanceof CertificateException)
                || Stream.of(failure.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("verifyPeerName"));
    }

    static String words(SQLException failure) {
        ServerErrorMessage server = serverMessage(failure);
        if (server == null) {
            return failure.getCause() instanceof UnknownHostException
                    ? "no such host"
                    : String.valueOf(failure.getMessage());
        }
        String column = server.getColumn() == null ? null : "Column: " + server.getColumn();
        return Stream.of(server.getMessage(), column, server.getDetail(), server.getHint())
                .filter(Objects::nonNull)
                .collect(joining("\n  "));
    }

    private static @Nullable ServerErrorMessage serverMessage(SQLException failure) {
        return failure instanceof PSQLException psql ? psql.getServerErrorMessage() : null;
    }
}

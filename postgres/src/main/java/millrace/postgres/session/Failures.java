package millrace.postgres.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.FileNotFoundException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import millrace.api.connector.Address;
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
        return Policy.of(failure, POLICIES);
    }

    /** The driver gives these the code of a lost connection, and its messages are translated. */
    private static boolean isOfCertificate(SQLException failure) {
        return failure.getCause() instanceof FileNotFoundException
                || (failure.getCause() instanceof SSLHandshakeException handshake
                        && handshake.getCause() instanceof CertificateException)
                || Stream.of(failure.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("verifyPeerName"));
    }

    private static String words(SQLException failure) {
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

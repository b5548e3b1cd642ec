package millrace.postgres.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.ReplicationException.Kind;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The one table from an error's code to what is done about it. */
final class Failures {
    private record Policy(Kind kind, String remedy) {}

    private static final Policy UNREACHABLE =
            new Policy(Kind.TRANSIENT, "check the address, and that the server is running and can be reached");
    private static final Policy PASSING = new Policy(Kind.TRANSIENT, "");
    private static final Policy LOGIN = new Policy(
            Kind.FATAL,
            "check the user, the password and the TLS options in the address, and the server's pg_hba.conf");
    private static final Policy REFUSED_ROW = new Policy(
            Kind.REJECTED,
            "change the target's column, type, constraint or rows so that it takes this row, and run again. Nothing is lost");
    private static final Policy OTHER =
            new Policy(Kind.FATAL, "mend what the server names, and run again. Nothing is lost");

    /** By the whole code, or else by its class. */
    private static final Map<String, Policy> POLICIES = Map.ofEntries(
            Map.entry("08", UNREACHABLE),
            Map.entry("08004", LOGIN),
            Map.entry("08P01", OTHER),
            Map.entry("09", REFUSED_ROW),
            Map.entry("21", REFUSED_ROW),
            Map.entry("22", REFUSED_ROW),
            Map.entry("23", REFUSED_ROW),
            Map.entry("25006", new Policy(Kind.TRANSIENT, "name a server that takes writes")),
            Map.entry("27", REFUSED_ROW),
            Map.entry("28", LOGIN),
            Map.entry("3D", new Policy(Kind.FATAL, "correct the database's name in the address, or CREATE DATABASE")),
            Map.entry("40", PASSING),
            Map.entry("42501", new Policy(Kind.FATAL, "grant the role that privilege, and run again")),
            Map.entry("53", new Policy(Kind.TRANSIENT, "give the server more of what it lacks")),
            Map.entry(
                    "53400",
                    new Policy(
                            Kind.FATAL,
                            "raise the limit that the server names; a load needs one more replication slot")),
            Map.entry("54", REFUSED_ROW),
            Map.entry("55006", PASSING),
            Map.entry("55P03", new Policy(Kind.TRANSIENT, "try again when the table is less busy")),
            Map.entry("57", PASSING),
            Map.entry("99999", new Policy(Kind.FATAL, "check the address's host and port")),
            Map.entry("P0", REFUSED_ROW));

    private Failures() {}

    static ReplicationException translate(SQLException failure, String what) {
        SQLException cause = requireNonNullElse(failure.getNextException(), failure);
        Policy policy = policy(cause);
        String remedy = policy.remedy().isEmpty() ? "" : "\n  Remedy: " + policy.remedy();
        return new ReplicationException(policy.kind(), what + ": " + words(cause) + remedy, failure);
    }

    private static Policy policy(SQLException failure) {
        String code = requireNonNullElse(failure.getSQLState(), "XX000");
        ServerErrorMessage server = serverMessage(failure);
        if (failure.getCause() instanceof SSLHandshakeException handshake
                && handshake.getCause() instanceof java.security.cert.CertificateException) {
            return LOGIN;
        }
        if (server != null && code.equals("55000") && "CheckMyDatabase".equals(server.getRoutine())) {
            // The database takes no connections just now.
            return PASSING;
        }
        return POLICIES.getOrDefault(code, POLICIES.getOrDefault(code.substring(0, Math.min(2, code.length())), OTHER));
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

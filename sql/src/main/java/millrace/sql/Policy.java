package millrace.sql;

import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.Map;
import millrace.api.connector.Address;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.ReplicationException.Kind;
import millrace.sql.values.UnfitValueException;
import org.jspecify.annotations.Nullable;

/** What is done about a kind of error, and what the user can do. */
public record Policy(Kind kind, String remedy) {
    /** For a login that a server refuses. */
    public static final String PERCENT_SIGNS = " In an address, write a password's % as %25";

    public static final Policy UNREACHABLE =
            new Policy(Kind.TRANSIENT, "check the address, and that the server is running and can be reached");
    public static final Policy PASSING = new Policy(Kind.TRANSIENT, "");
    public static final Policy LACKING = new Policy(Kind.TRANSIENT, "give the database more of what it lacks");
    public static final Policy READ_ONLY = new Policy(Kind.TRANSIENT, "name a server that takes writes");
    public static final Policy REFUSED_ROW = new Policy(
            Kind.REJECTED,
            "change the target's column, type, constraint or rows so that it takes this row, and run again. Nothing is lost");
    public static final Policy NO_DATABASE =
            new Policy(Kind.FATAL, "correct the database's name in the address, or CREATE DATABASE");
    public static final Policy NO_PRIVILEGE = new Policy(Kind.FATAL, "grant the role that privilege, and run again");
    public static final Policy OTHER =
            new Policy(Kind.FATAL, "mend what the database names, and run again. Nothing is lost");

    /** By the classes of SQLSTATE that the standard fixes. */
    private static final Map<String, Policy> STANDARD = Map.of(
            "08", UNREACHABLE,
            "09", REFUSED_ROW,
            "21", REFUSED_ROW,
            "22", REFUSED_ROW,
            "23", REFUSED_ROW,
            "27", REFUSED_ROW,
            "28", new Policy(Kind.FATAL, "check the user, the password and the TLS options in the address"),
            "3D", NO_DATABASE,
            "40", PASSING);

    /** By the whole SQLSTATE among an engine's own, or else by its class. */
    public static Policy of(SQLException failure, Map<String, Policy> own) {
        if (failure instanceof UnfitValueException) {
            return new Policy(Kind.REJECTED, UnfitValueException.REMEDY);
        }
        String code = requireNonNullElse(failure.getSQLState(), "");
        String group = code.substring(0, Math.min(2, code.length()));
        return own.getOrDefault(code, own.getOrDefault(group, STANDARD.getOrDefault(group, OTHER)));
    }

    /** The role is the source or the target, and the words are the database's own. */
    public ReplicationException explain(
            String doing, String role, Address address, String words, @Nullable Throwable cause) {
        return new ReplicationException(
                kind,
                "could not " + doing + " at the " + role + " (" + address + "): " + words
                        + (remedy.isEmpty() ? "" : "\n  Remedy: " + remedy),
                cause);
    }
}

package millrace.kafka;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.WakeupException;

/** Words the failures of Kafka's clients. Their own exceptions may quote a secret, so none is kept as a cause. */
public final class Failures {

    private final Address address;

    /** The right that a refusal means, which the brokers do not name. */
    private final String operation;

    private final String topics;

    Failures(Address address) {
        this(address, "Describe", "its topics");
    }

    private Failures(Address address, String operation, String topics) {
        this.address = address;
        this.operation = operation;
        this.topics = topics;
    }

    /** For requests that need a right on these topics, or on those that a refusal names. */
    public Failures needing(String right, Object onTopics) {
        return new Failures(address, right, onTopics.toString());
    }

    /** One that may pass by itself is transient. */
    public ReplicationException of(Throwable failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            root = cause;
            if (cause instanceof ReplicationException worded) {
                return worded;
            } else if (cause instanceof AuthenticationException) {
                return stop(cause, "check the address's user, password, and its sasl and ssl options");
            } else if (cause instanceof FileSystemException unread) {
                return ReplicationException.stop(new Problem(
                        null,
                        address + ": cannot read the file " + unread.getFile(),
                        "correct its path in the address's options, or let this user read it"));
            } else if (cause instanceof TransactionalIdAuthorizationException) {
                return lacking("Write on the transactional id __millrace." + address.path() + ".NAME");
            } else if (cause instanceof TopicAuthorizationException refusal) {
                return lacking(operation + " on "
                        + (refusal.unauthorizedTopics().isEmpty()
                                ? topics
                                : String.join(", ", refusal.unauthorizedTopics())));
            } else if (cause instanceof AuthorizationException) {
                return lacking("a right: " + cause.getMessage());
            } else if (cause instanceof RetriableException
                    || cause instanceof InterruptException
                    || cause instanceof WakeupException
                    || isUnresolved(cause)) {
                return ReplicationException.retry(describe(cause));
            }
        }
        return stop(root, "check the address's options and the brokers' settings, then run again");
    }

    /** The answer to a request, which the client's own time-out bounds. */
    public <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw of(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ReplicationException.retry("interrupted while waiting for " + address);
        }
    }

    /** The stop for a user who lacks a right. */
    public ReplicationException lacking(String right) {
        return ReplicationException.stop(new Problem(
                null,
                address + ": the user lacks " + right,
                "grant it. docs/kafka.md lists all the rights that are needed"));
    }

    /** Names the cluster, and holds no secret. */
    public String describe(Throwable failure) {
        String message =
                requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
        // Its parser quotes single words of the setting.
        if (message.contains("JAAS config") || message.contains("Invalid login module control flag")) {
            return address + ": sasl.jaas.config is missing or cannot be read";
        }
        for (String secret : secrets()) {
            message = message.replace(secret, "***");
        }
        return address + ": " + message;
    }

    boolean hasSecretOption() {
        return address.options().keySet().stream().anyMatch(Address::isSecret);
    }

    private static boolean isUnresolved(Throwable failure) {
        return failure instanceof ConfigException
                && String.valueOf(failure.getMessage()).startsWith("No resolvable bootstrap");
    }

    private List<String> secrets() {
        List<String> secrets = new ArrayList<>(List.of(requireNonNullElse(address.password(), "")));
        address.options().forEach((name, value) -> secrets.add(Address.isSecret(name) ? value : ""));
        secrets.removeIf(String::isEmpty);
        return secrets;
    }

    private ReplicationException stop(Throwable cause, String remedy) {
        return ReplicationException.stop(new Problem(null, describe(cause), remedy));
    }
}

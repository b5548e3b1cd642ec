package millrace.api.connector;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit for the user: it names the cause and the remedy, and holds no password. */
public final class ReplicationException extends RuntimeException {
    /** What the engine does about it. */
    public enum Kind {
        /** A lost link, a restart or a lock time-out. The engine reconnects and resumes from the stored position. */
        TRANSIENT,
        /** The target refused a change. The engine tries source order, and stops if that is refused too. */
        REJECTED,
        /** Only a person can mend it. */
        FATAL
    }

    private final Kind kind;

    public ReplicationException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public static ReplicationException stop(Problem problem) {
        return stop(List.of(problem));
    }

    public static ReplicationException stop(List<Problem> problems) {
        return new ReplicationException(
                Kind.FATAL, problems.stream().map(Problem::toString).collect(joining("\n")), null);
    }

    public static ReplicationException retry(String message) {
        return new ReplicationException(Kind.TRANSIENT, message, null);
    }

    public Kind kind() {
        return kind;
    }
}

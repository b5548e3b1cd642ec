package millrace.app.embed;

import millrace.app.console.Console;

/** A wrong file or address, or what has stopped a replication. The message names the cause and the remedy, and no password. */
public final class MillraceException extends RuntimeException {
    MillraceException(String message) {
        super(Console.withoutPasswords(message));
    }
}

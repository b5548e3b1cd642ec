package millrace.app.file;

/** A wrong call or file. The message names the place, the cause and the remedy. */
public final class WrongInputException extends RuntimeException {
    public WrongInputException(String message) {
        super(message);
    }
}

package millrace.web.http;

/** A request that is not carried out. The message names the cause and the remedy. */
public final class Rejection extends RuntimeException {
    public final int status;

    public Rejection(int status, String message) {
        super(message);
        this.status = status;
    }
}

package millrace.bench.contender;

/** A contender earned no figure. The others race on. */
public final class ContenderFailure extends RuntimeException {
    private final String verdict;

    /** The verdict is a word or two, for the contender's cell in the report. */
    public ContenderFailure(String verdict, String detail) {
        super(verdict + ": " + detail);
        this.verdict = verdict;
    }

    public String verdict() {
        return verdict;
    }
}

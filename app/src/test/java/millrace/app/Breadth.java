package millrace.app;

/** Every case and suite always runs. Their rarer routes take minutes more, and run only when they are asked for. */
final class Breadth {
    static final boolean ALL_ROUTES = Boolean.getBoolean("all") || System.getProperty("cases") != null;

    private Breadth() {}
}

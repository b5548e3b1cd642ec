package millrace.bench.race;

import millrace.bench.database.Engine;

/**
 * One way from a source to a target.
 *
 * @param followsLog whether it catches up after its load, and else it runs under {@code mode: refresh}
 */
record Route(String title, Engine from, Engine to, boolean followsLog) {
    static Route byLog(Engine from, Engine to) {
        return new Route(from.title() + " to " + to.title(), from, to, true);
    }

    static Route byRefresh(Engine from, Engine to) {
        return new Route(from.title() + " to " + to.title() + ", refresh", from, to, false);
    }
}

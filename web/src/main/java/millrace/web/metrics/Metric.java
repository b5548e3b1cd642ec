package millrace.web.metrics;

import java.util.Locale;

/** What is measured. Prometheus gets each name after {@code millrace_}, and a counter's before {@code _total}. */
enum Metric {
    HEALTHY(false, "1 if the replication does what it should with no error, as /health judges it."),
    STATE(false, "1 for the state that the replication is in, and 0 for the others."),
    LAG_SECONDS(false, "How long ago the copy was last known to be current."),
    LOG_HELD_BYTES(false, "Log that the source keeps for the replication."),
    LOAD_ROWS(false, "Rows that the loads under way have copied."),
    LOAD_ESTIMATED_ROWS(false, "Rows that the loads under way are expected to copy."),
    TABLES(false, "Tables in each phase."),
    QUARANTINED_CHANGES(false, "Changes that are set aside."),
    CHANGES(true, "Source changes that were applied."),
    COMPENSATIONS(true, "Changes that had to be converted. Lasting ones mean a fault."),
    UNFIT_VALUES(true, "Values that were stored as NULL."),
    CONFLICTS(true, "Conflicts that sync has settled.");

    final boolean counts;
    final String help;

    Metric(boolean counts, String help) {
        this.counts = counts;
        this.help = help;
    }

    String meterName() {
        return "millrace." + name().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}

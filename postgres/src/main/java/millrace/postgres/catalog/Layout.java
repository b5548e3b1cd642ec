package millrace.postgres.catalog;

import java.util.List;

/**
 * Where a source table's rows are stored.
 *
 * @param leaves its partitions, or itself. These are what the log speaks of.
 * @param binary whether the log is read in binary form, which is one choice for all tables
 */
public record Layout(Relation root, List<Relation> leaves, boolean binary) {}

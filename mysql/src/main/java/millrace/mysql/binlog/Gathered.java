package millrace.mysql.binlog;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's events, until its end says which of them count.
 *
 * <p>A rollback undoes only rows. A server logs a statement before a ROLLBACK for the very reason that it cannot be undone, as
 * with a change to a MyISAM table, or the DROP in a CREATE OR REPLACE that failed.
 */
final class Gathered implements AutoCloseable {
    private final Spool rows = new Spool();
    private final Map<String, Long> savepoints = new HashMap<>();
    private @Nullable Spool statements;

    /** Rows, their table's description, or their statement's text. */
    void addRows(byte[] event) {
        rows.add(event);
    }

    /** Any other event that may have changed something. */
    void addStatement(byte[] event) {
        statements = statements == null ? new Spool() : statements;
        statements.add(event);
    }

    void setSavepoint(String name) {
        savepoints.put(folded(name), rows.size());
    }

    /** One that was set before the transaction's first change is not in the log. */
    void rollBackTo(String savepoint) {
        rows.cutTo(savepoints.getOrDefault(folded(savepoint), 0L));
    }

    void rollBack() {
        rows.cutTo(0);
    }

    /** See {@link Spool#park}. */
    void park() {
        rows.park();
        if (statements != null) {
            statements.park();
        }
    }

    /** Takes the statements and then the rows, as a CREATE TABLE … SELECT has them. Null after the last. */
    byte @Nullable [] next() {
        byte[] statement = statements == null ? null : statements.next();
        return statement != null ? statement : rows.next();
    }

    /** The server compares these names without their case or accents. */
    private static String folded(String savepoint) {
        return Normalizer.normalize(savepoint, Normalizer.Form.NFD)
                .replaceAll("[`\"\\p{M}]", "")
                .toLowerCase(Locale.ROOT);
    }

    @Override
    public void close() {
        rows.close();
        if (statements != null) {
            statements.close();
        }
    }
}

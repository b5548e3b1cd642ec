package millrace.mysql.binlog;

import java.util.HashMap;
import java.util.Map;
import millrace.api.data.Table;
import millrace.mysql.statement.Replacement;

/** The text of a statement, which MariaDB logs before its rows. It is read only if they leave a doubt. */
final class Annotation {
    private final byte[] event;
    private final BinlogPosition transactionEnd;
    private final Map<Table, Boolean> replaced = new HashMap<>();

    Annotation(byte[] event, Groups.Group group) {
        this.event = event;
        this.transactionEnd = group.end();
    }

    /** A later transaction may come from a session that logs no text. */
    boolean replacesRowsOf(Table table, Groups.Group group) {
        return transactionEnd.equals(group.end())
                && replaced.computeIfAbsent(
                        table,
                        unused -> Replacement.isInto(
                                table.name(), Events.body(event).text(event.length - Events.HEADER_BYTES)));
    }
}

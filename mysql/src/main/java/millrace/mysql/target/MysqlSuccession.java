package millrace.mysql.target;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import millrace.api.data.TableName;
import millrace.api.source.Remainder;
import millrace.mysql.catalog.Catalog;
import millrace.mysql.catalog.ForeignKey;
import millrace.mysql.session.Server;
import millrace.sql.Sql;
import millrace.sql.Succession;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;

/** Gives copies in MySQL and MariaDB their foreign keys and AUTO_INCREMENT. */
final class MysqlSuccession implements Succession {
    /** Begins the name of each foreign key that Millrace adds. */
    private static final String MARK = "millrace_";

    @Override
    public List<HeldKey> foreignKeys(Connection connection, List<Copy> copies) throws SQLException {
        Map<String, Copy> byName = new HashMap<>();
        copies.forEach(copy -> byName.put(copy.held().name().name(), copy));
        List<HeldKey> held = new ArrayList<>();
        for (ForeignKey key : ForeignKey.read(new Catalog(connection))) {
            Copy child = byName.get(key.table());
            if (child != null) {
                held.add(new HeldKey(
                        key.name(),
                        child,
                        key.columns(),
                        key.parent(),
                        key.parentColumns(),
                        key.actions(connection),
                        key.name().startsWith(MARK)
                                ? "ALTER TABLE " + child.name() + " DROP FOREIGN KEY " + Server.quote(key.name())
                                : null));
            }
        }
        return held;
    }

    @Override
    public String termsOf(Remainder.ForeignKey key) {
        return key.actions().replace("RESTRICT", "NO ACTION");
    }

    /** Its name has to be unique in the whole database, which the source's need not be. */
    @Override
    public void addForeignKey(Connection connection, Tie key) throws SQLException {
        String name = MARK + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
        Sql.execute(connection, "ALTER TABLE " + key.child().name() + " ADD CONSTRAINT " + name + " " + key.clause());
    }

    @Override
    public Numbering setCounter(
            Connection connection, Copy copy, Written column, Remainder.Counter counter, Set<TableName> sharers)
            throws SQLException {
        if (counter.step() < 0) {
            throw new SQLException("the target counts only upwards");
        }
        boolean numbers = Sql.holds(
                connection,
                "SELECT extra LIKE '%auto_increment%' FROM information_schema.columns"
                        + " WHERE table_schema = database() AND table_name = ? AND column_name = ?",
                copy.held().name().name(),
                column.column().name());
        if (!numbers) {
            if (counter.table().columns().get(counter.column()).nullable()
                    && !counter.table().key().contains(counter.column())) {
                throw new SQLException(
                        "the column may be NULL, which AUTO_INCREMENT would replace. Make it NOT NULL at the source, or have the application number it");
            }
            Sql.execute(
                    connection,
                    "ALTER TABLE " + copy.name() + " MODIFY " + column.name() + " "
                            + column.column().declaration() + " NOT NULL AUTO_INCREMENT");
        }
        Sql.execute(connection, "ALTER TABLE " + copy.name() + " AUTO_INCREMENT = " + counter.next());
        return new Numbering(copy.name(), 1);
    }
}

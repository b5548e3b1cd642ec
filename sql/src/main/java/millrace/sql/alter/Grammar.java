package millrace.sql.alter;

import java.util.List;
import millrace.api.data.ColumnType;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldIndex;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/** How an engine alters a table. The defaults are standard SQL. Names are quoted, and a clause follows {@code ALTER TABLE name}. */
public interface Grammar {
    Naming naming();

    /** The type for each column of a new copy. */
    List<String> declare(Table table);

    /** The same with no default, for columns that are added to a copy or altered. */
    default List<String> declareBare(Table table) {
        return declare(table);
    }

    /** The clause that gives a column another type. Its values have to stay as they are only if it {@code keepsRows}. */
    default String retype(String column, String type, boolean notNull, boolean keepsRows) {
        return "ALTER COLUMN " + column + " SET DATA TYPE " + type;
    }

    /** Whether it takes {@link #retype} at all. */
    default boolean retypes() {
        return true;
    }

    default String allowNull(String column, String type) {
        return "ALTER COLUMN " + column + " DROP NOT NULL";
    }

    /** What puts a column after another, or with null first. Empty if columns cannot be placed. */
    default String place(@Nullable String after) {
        return "";
    }

    /** The clause that adds a primary key of this definition. */
    default String addKey(String key) {
        return "ADD " + key;
    }

    /** The statement that drops an index, or the primary key. */
    default String dropIndex(Copy copy, HeldIndex index) {
        return index.primary()
                ? "ALTER TABLE " + copy.name() + " DROP PRIMARY KEY"
                : "DROP INDEX "
                        + naming().quote(new TableName(copy.held().name().schema(), index.name()));
    }

    /** The whole statement. */
    default String renameTable(String table, String name) {
        return "ALTER TABLE " + table + " RENAME TO " + name;
    }

    /** Whether a new copy has its primary key before it has rows. If not, it gets none, or gets it with its indexes. */
    default boolean createsKeys() {
        return true;
    }

    /** A new column's type with the default that fills its rows, or null if no literal is sure to be exact. */
    default @Nullable String filled(String type, ColumnType source, Edit.Fill fill) {
        String literal = Literals.of(fill.value());
        return literal == null ? null : type + " DEFAULT " + literal;
    }
}

package millrace.api.data;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One way in which a table's definition has changed. Columns go by the source's names, and each edit prints as a clause. */
public sealed interface Edit {
    /** The names of the columns that these add. */
    static List<String> added(List<Edit> edits) {
        return edits.stream()
                .flatMap(edit -> edit instanceof AddColumn add ? Stream.of(add.name()) : Stream.empty())
                .toList();
    }

    /** The names of the columns that these drop. */
    static List<String> dropped(List<Edit> edits) {
        return edits.stream()
                .flatMap(edit -> edit instanceof DropColumn drop ? Stream.of(drop.name()) : Stream.empty())
                .toList();
    }

    /** Some rows may now be equal in these columns, which have their former names. */
    record DropUnique(Set<String> columns) implements Edit {
        @Override
        public String toString() {
            return columns.isEmpty()
                    ? "a unique index on an expression was dropped"
                    : "(" + String.join(", ", new TreeSet<>(columns)) + ") need no longer be unique";
        }
    }

    /** The key had these columns, under their former names. */
    record Rekey(List<String> former) implements Edit {
        @Override
        public String toString() {
            return "its key is no longer (" + String.join(", ", former) + ")";
        }
    }

    record DropColumn(String name) implements Edit {
        @Override
        public String toString() {
            return "the column " + name + " was dropped";
        }
    }

    record RenameColumn(String from, String to) implements Edit {
        @Override
        public String toString() {
            return "the column " + from + " was renamed to " + to;
        }
    }

    /** The rows that were there hold {@code fill}, or else NULL. */
    record AddColumn(String name, @Nullable Fill fill) implements Edit {
        @Override
        public String toString() {
            return "the column " + name + " was added";
        }
    }

    /** A value, in the class of its column's kind and as its own engine prints it. */
    record Fill(Object value, String text) {
        /** The value may be an array. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Fill fill && text.equals(fill.text) && Objects.deepEquals(value, fill.value);
        }

        @Override
        public int hashCode() {
            return text.hashCode();
        }
    }

    record Retype(String name, String formerDeclaration) implements Edit {
        @Override
        public String toString() {
            return "the column " + name + " is no longer " + formerDeclaration;
        }
    }

    record AllowNull(String name) implements Edit {
        @Override
        public String toString() {
            return "the column " + name + " may now be NULL";
        }
    }

    /** Other replications write to the same copy, and any of them may have made the edits that follow. */
    record Shared() implements Edit {
        @Override
        public String toString() {
            return "its copy is shared";
        }
    }

    record Reorder() implements Edit {
        @Override
        public String toString() {
            return "its columns are in another order";
        }
    }

    /** Of a named enumeration, which is as SQL names it. */
    record RenameLabel(String type, String from, String to) implements Edit {
        @Override
        public String toString() {
            return "the label `" + from + "` of " + type + " became `" + to + "`";
        }
    }

    /** Something that only its own engine's definition tells, such as a new label or partition. */
    record Redefine(String what) implements Edit {
        /** Stands for renames in a circle. The other edits then go by the columns' names. */
        public static final Edit SWAP = new Redefine("columns have taken one another's names");

        /** Goes with dropped and added columns that may be renamed ones. */
        public static final Edit UNTRACED = new Redefine("the log does not say whether any were renamed");

        @Override
        public String toString() {
            return what;
        }
    }
}

package millrace.api.source;

import java.util.List;
import java.util.function.Consumer;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.data.Table;

/** Tables as they stood at one position. Any number of threads read it, each through a reader of its own. */
public interface Snapshot extends AutoCloseable {
    /** The snapshot holds every transaction before this position, and none after it. */
    Position position();

    /** Divides a table into one or more parts that can be read side by side: about this many if it is large. */
    List<Part> split(Table table, int atMost);

    /** Fails for the time being if there can be no more readers. There can always be one. */
    PartReader reader();

    /** Whether it is known beforehand that there can be only one reader at a time. */
    default boolean hasOneReader() {
        return false;
    }

    @Override
    void close();

    /** A share of a table's rows. */
    interface Part {
        Table table();

        /** A guess, for progress and for starting with the largest. */
        long estimatedRows();

        /** Whether writes to its table wait until it has been read, which puts it first. */
        default boolean holdsWriters() {
            return false;
        }
    }

    /** One connection's view of the snapshot. */
    interface PartReader extends AutoCloseable {
        /**
         * Hands over each row, with no absent cell.
         *
         * @return false if the table was rewritten or altered, so that the snapshot cannot show it as it was surveyed
         */
        boolean read(Part part, Consumer<Row> rows);

        @Override
        void close();
    }

    /** One that shows another's rows in its own way, through one of that one's readers for each of its own. */
    interface Filter extends Snapshot {
        Snapshot inner();

        /** See {@link PartReader#read}. Several threads call this, each with its own reader. */
        boolean read(Part part, PartReader ofInner, Consumer<Row> rows);

        @Override
        default Position position() {
            return inner().position();
        }

        @Override
        default boolean hasOneReader() {
            return inner().hasOneReader();
        }

        @Override
        default PartReader reader() {
            PartReader ofInner = inner().reader();
            return new PartReader() {
                @Override
                public boolean read(Part part, Consumer<Row> rows) {
                    return Filter.this.read(part, ofInner, rows);
                }

                @Override
                public void close() {
                    ofInner.close();
                }
            };
        }

        @Override
        default void close() {
            inner().close();
        }
    }
}

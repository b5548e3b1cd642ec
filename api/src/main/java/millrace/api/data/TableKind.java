package millrace.api.data;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a table at the target holds of its source's. Each prints as the replication file names it. */
public sealed interface TableKind {
    /** The kinds that have no settings. */
    enum Plain implements TableKind {
        COPY,
        /** A copy whose last column has each row's commit time. */
        POINT_IN_TIME,
        /** A stage's row for each transaction. */
        UOW;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** Changes under their sequences, in the columns that {@link Ibmsnap} lists. */
    sealed interface History extends TableKind {
        boolean beforeImages();

        /** The place of its first column of data. */
        int firstData();
    }

    /** A stage's changes to one table, until they are pruned. */
    record Cd(boolean beforeImages) implements History {
        @Override
        public int firstData() {
            return Ibmsnap.CD.size();
        }

        @Override
        public String toString() {
            return "cd" + (beforeImages ? ",before-images" : "");
        }
    }

    /**
     * Committed changes, for good.
     *
     * @param complete whether it starts with the table's rows
     * @param condensed whether it keeps only each key's last change
     */
    record Ccd(boolean complete, boolean condensed, boolean beforeImages) implements History {
        @Override
        public int firstData() {
            return Ibmsnap.CCD.size();
        }

        @Override
        public String toString() {
            return "ccd" + (complete ? ",complete" : "") + (condensed ? ",condensed" : "")
                    + (beforeImages ? ",before-images" : "");
        }
    }

    /** Sums by group: of the whole table if it is a {@code base} aggregate, and otherwise of each cycle's changes. */
    record Aggregate(boolean base, List<String> groups, List<Measure> measures) implements TableKind {
        /** Those of its base that it reads. */
        public List<String> columns() {
            return Stream.concat(groups.stream(), measured().stream()).toList();
        }

        public List<String> measured() {
            return measures.stream()
                    .flatMap(measure -> Stream.ofNullable(measure.column()))
                    .toList();
        }

        @Override
        public String toString() {
            return (base ? "base" : "change") + "-aggregate," + groups + "," + measures;
        }
    }

    /** A function of a column's values. With no column, the count of rows. */
    record Measure(String name, Function function, @Nullable String column) {
        /** What is worked out. */
        public enum Function {
            SUM,
            COUNT,
            AVG,
            MIN,
            MAX;

            /** Whether it means anything of a net change. */
            public boolean isAdditive() {
                return this == SUM || this == COUNT;
            }
        }

        @Override
        public String toString() {
            return name + ": " + function.name().toLowerCase(Locale.ROOT) + "(" + requireNonNullElse(column, "*") + ")";
        }
    }

    /** Whether its rows are the source's, one for one. */
    default boolean isCopy() {
        return equals(Plain.COPY) || equals(Plain.POINT_IN_TIME);
    }

    /** Whether its rows are made from the whole old row of each change too. */
    default boolean needsOldRows() {
        return this instanceof Aggregate || (this instanceof History history && history.beforeImages());
    }

    default boolean isCondensed() {
        return this instanceof Ccd ccd && ccd.condensed();
    }

    /** Whether every change adds a row to it, whatever its operation. */
    default boolean appends() {
        return !isCopy() && !isCondensed();
    }

    /** Whether no load can make up for a change that it has missed. */
    default boolean recordsChanges() {
        return this instanceof Aggregate sums ? !sums.base() : this instanceof History && !isReplacedByLoad();
    }

    /** Whether a load gives it rows. */
    default boolean loadsRows() {
        return isCopy()
                || (this instanceof Ccd ccd && ccd.complete())
                || (this instanceof Aggregate sums && sums.base());
    }

    /** Whether a load brings back all that it holds. The rows of any other are never removed for one. */
    default boolean isReplacedByLoad() {
        return loadsRows() && !appends();
    }
}

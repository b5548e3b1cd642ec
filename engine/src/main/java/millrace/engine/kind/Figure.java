package millrace.engine.kind;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.TreeMap;
import millrace.api.data.Bytes;
import millrace.api.data.Portable;
import org.jspecify.annotations.Nullable;

/** What one {@link Formula} has come to in one group. */
sealed interface Figure {
    /** Takes in one of the same formula, and leaves that as it is. */
    void add(Figure other);

    Figure copy();

    /** Writes its formula's columns. */
    void write(Bytes cells);

    /** How many single values it holds. */
    default int size() {
        return 0;
    }

    /** Forgets what totals do not need. Returns false if it cannot be told any more, except from the source's rows. */
    default boolean settle() {
        return true;
    }

    /** A sum or a count. */
    final class Sum implements Figure {
        private BigDecimal total;

        Sum(BigDecimal total) {
            this.total = total;
        }

        boolean isPositive() {
            return total.signum() > 0;
        }

        boolean isZero() {
            return total.signum() == 0;
        }

        @Override
        public void add(Figure other) {
            total = total.add(((Sum) other).total);
        }

        @Override
        public Figure copy() {
            return new Sum(total);
        }

        @Override
        public void write(Bytes cells) {
            Portable.write(cells, total);
        }
    }

    /** It is rounded only as it is written. */
    final class Mean implements Figure {
        private final int places;
        private BigDecimal sum;
        private BigDecimal count;

        Mean(BigDecimal sum, BigDecimal count, int places) {
            this.sum = sum;
            this.count = count;
            this.places = places;
        }

        @Override
        public void add(Figure other) {
            sum = sum.add(((Mean) other).sum);
            count = count.add(((Mean) other).count);
        }

        @Override
        public Figure copy() {
            return new Mean(sum, count, places);
        }

        @Override
        public void write(Bytes cells) {
            int scale = Math.max(places, sum.stripTrailingZeros().scale());
            Portable.write(cells, count.signum() == 0 ? null : sum.divide(count, scale, RoundingMode.HALF_UP));
            Portable.write(cells, sum);
            Portable.write(cells, count);
        }
    }

    /** The least or the greatest value. Totals keep only that and how many rows have it, so it is lost with the last of those. */
    final class Extreme implements Figure {
        /** How many rows have each value, the most extreme first. */
        private final TreeMap<Object, Long> rows;

        /** Values that come after this one have been forgotten. */
        private @Nullable Object last;

        Extreme(boolean greatest, @Nullable Object value, long count) {
            Comparator<Object> rising = Extreme::compare;
            this.rows = new TreeMap<>(greatest ? rising.reversed() : rising);
            if (value != null) {
                rows.put(value, count);
            }
        }

        private Extreme(Extreme other) {
            this.rows = new TreeMap<>(other.rows);
            this.last = other.last;
        }

        @SuppressWarnings("unchecked") // a column's values are of one class
        private static int compare(Object one, Object other) {
            return ((Comparable<Object>) one).compareTo(other);
        }

        @Override
        public void add(Figure changes) {
            ((Extreme) changes)
                    .rows.forEach((value, count) ->
                            rows.merge(value, count, (had, more) -> had + more == 0 ? null : had + more));
        }

        @Override
        public Figure copy() {
            return new Extreme(this);
        }

        @Override
        public int size() {
            return rows.size();
        }

        @Override
        public boolean settle() {
            if (last != null && rows.headMap(last, true).isEmpty()) {
                return false;
            }
            if (!rows.isEmpty()) {
                last = rows.firstKey();
                rows.tailMap(last, false).clear();
            }
            return true;
        }

        @Override
        public void write(Bytes cells) {
            Portable.write(cells, rows.isEmpty() ? null : rows.firstKey());
            Portable.write(
                    cells, rows.isEmpty() ? Long.valueOf(0) : rows.firstEntry().getValue());
        }
    }
}

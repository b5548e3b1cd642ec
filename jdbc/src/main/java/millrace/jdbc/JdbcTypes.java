package millrace.jdbc;

import java.sql.Types;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.ValueType;
import millrace.sql.values.Holder;

/** Chooses a new column's type from those that a driver offers, and says what a column holds. */
record JdbcTypes(List<Offered> offered, JdbcTimes times) {
    /** Where a VARCHAR can be this long, it serves for any text, and can be compared. */
    private static final long LONG_ENOUGH = 1 << 24;

    private static final long LONGEST_IN_KEY = 1000;
    private static final int LONG_DIGITS = 19;

    /** A type with its largest size and scale. */
    record Offered(JdbcType largest, boolean takesSize) {}

    /** {@code compared} is for a column by which rows are found, which no large object can be. */
    String declare(ValueType type, boolean compared) {
        Optional<String> own = switch (type.kind()) {
            case BOOLEAN -> plain(Types.BOOLEAN, Types.BIT, Types.SMALLINT);
            case INTEGER ->
                (type.isWithin(16)
                                ? plain(Types.SMALLINT)
                                : type.isWithin(32) ? plain(Types.INTEGER) : plain(Types.BIGINT))
                        .or(() -> decimal(LONG_DIGITS, 0));
            case DECIMAL -> decimal(type.size(), type.scale());
            case FLOAT -> plain(Types.REAL, Types.DOUBLE, Types.FLOAT);
            case DOUBLE -> plain(Types.DOUBLE, Types.FLOAT);
            case TEXT, JSON -> Optional.empty();
            case BINARY -> sized(type.size(), compared, Types.VARBINARY, Types.BLOB, Types.LONGVARBINARY);
            case DATE -> plain(Types.DATE);
            case TIME -> timed(Types.TIME, type.scale());
            case TIMESTAMP -> timed(Types.TIMESTAMP, type.scale());
            case INSTANT ->
                timed(Types.TIMESTAMP_WITH_TIMEZONE, type.scale()).or(() -> timed(Types.TIMESTAMP, type.scale()));
            case DURATION, UUID -> Optional.empty();
        };
        long characters = switch (type.kind()) {
            // A database may count each half of a character that is outside the basic plane.
            case TEXT, JSON -> type.size() * 2;
            case DECIMAL -> type.size() == 0 ? 0 : type.size() + 3;
            default -> 48;
        };
        return own.or(() -> sized(
                        characters,
                        compared,
                        find(Types.NVARCHAR).isPresent() ? Types.NVARCHAR : Types.VARCHAR,
                        Types.NCLOB,
                        Types.CLOB,
                        Types.LONGVARCHAR))
                .orElseThrow(() -> ReplicationException.stop(new Problem(
                        null, "the target's driver offers no type for text", "create the tables there yourself")));
    }

    boolean hasLongIntegers() {
        return plain(Types.BIGINT).or(() -> decimal(LONG_DIGITS, 0)).isPresent();
    }

    Holder holder(JdbcType type) {
        if (!type.isKnown()) {
            return value -> null;
        }
        ValueType held = type.portable();
        Holder holder = Holder.of(held);
        boolean narrow = times == JdbcTimes.BY_CALENDAR;
        return switch (held.kind()) {
            case DECIMAL -> holder.finite();
            case FLOAT, DOUBLE -> narrow ? holder.finite() : holder;
            case TEXT, JSON ->
                (type.isPadded() ? holder.unpadded() : holder)
                        .where(text -> held.size() == 0 || ((String) text).length() <= held.size());
            case BINARY ->
                type.code() == Types.BINARY ? holder.where(bytes -> ((byte[]) bytes).length == held.size()) : holder;
            case DATE, TIMESTAMP, INSTANT -> narrow ? holder.inYears(1, 9999) : holder;
            case TIME, DURATION ->
                holder.where(time -> ((Duration) time).toDays() == 0)
                        .then(time -> LocalTime.MIDNIGHT.plus((Duration) time));
            case BOOLEAN, INTEGER, UUID -> holder;
        };
    }

    private Optional<Offered> find(int... codes) {
        return IntStream.of(codes)
                .boxed()
                .flatMap(code -> offered.stream().filter(type -> type.largest().code() == code))
                .findFirst();
    }

    private Optional<String> plain(int... codes) {
        return find(codes).map(type -> type.largest().name());
    }

    private Optional<String> decimal(long digits, int scale) {
        return find(Types.DECIMAL, Types.NUMERIC)
                .filter(type -> digits > 0
                        && digits <= type.largest().size()
                        && scale <= type.largest().scale())
                .map(type -> withSize(type, digits + "," + scale));
    }

    private Optional<String> timed(int code, int digits) {
        return find(code)
                .filter(type -> digits <= type.largest().scale())
                .map(type -> withSize(type, String.valueOf(digits)));
    }

    private Optional<String> sized(long size, boolean compared, int bounded, int... large) {
        return find(bounded)
                .filter(type -> compared || type.largest().size() >= (size == 0 ? LONG_ENOUGH : size))
                .map(type -> withSize(
                        type,
                        String.valueOf(size == 0 || size > type.largest().size() ? longest(type, compared) : size)))
                .or(() -> plain(large));
    }

    private static long longest(Offered type, boolean compared) {
        return compared && type.largest().size() < LONG_ENOUGH
                ? Math.min(type.largest().size(), 8 * LONGEST_IN_KEY)
                : type.largest().size();
    }

    /** The size goes where the name has empty brackets, or before a zone, or at its end. */
    private static String withSize(Offered type, String size) {
        String name = type.largest().name();
        return type.takesSize() ? name.replaceFirst(" ?\\(\\)|(?= WITH )|$", "(" + size + ")") : name;
    }
}

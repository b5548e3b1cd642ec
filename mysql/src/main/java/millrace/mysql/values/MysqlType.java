package millrace.mysql.values;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import millrace.api.data.Bytes;
import millrace.api.data.ColumnType;
import millrace.api.data.Irregular;
import millrace.api.data.IsoText;
import millrace.api.data.ValueType;
import millrace.mysql.catalog.Attribute;
import millrace.sql.values.Holder;
import millrace.sql.values.Texts;
import org.jspecify.annotations.Nullable;

/** The type of a column at a MySQL or MariaDB source. */
public record MysqlType(Attribute column, TypeTable.Entry entry, CodePage characters, boolean ofMariaDb)
        implements ColumnType {
    private static final int IPV4_BYTES = 4;
    private static final Pattern ZERO_GROUPS = Pattern.compile("(?:^|:)0(?::0)+(?::|$)");

    public Form form() {
        return entry.form();
    }

    @Override
    public String declaration() {
        return column.declaration();
    }

    @Override
    public ValueType portable() {
        return entry.portable();
    }

    @Override
    public String collation() {
        return column.looseCollation();
    }

    @Override
    public boolean hasOneSpelling() {
        return collation().isEmpty() && form() != Form.FLOAT && form() != Form.DOUBLE;
    }

    @Override
    public boolean keepsTexts() {
        return column.typeName().endsWith("char") || column.typeName().endsWith("text");
    }

    /** Bytes that stand for no character are read as bytes, which no text holds. */
    @Override
    public Object read(byte[] bytes, int at, int length) {
        return switch (form()) {
            case INT -> Bytes.readInt(bytes, at);
            case LONG -> Bytes.readLong(bytes, at);
            case UNSIGNED_LONG -> new BigDecimal(new BigInteger(1, bytes, at, length));
            case BOOLEAN -> bytes[at] != 0;
            case FLOAT -> Float.intBitsToFloat(Bytes.readInt(bytes, at));
            case DOUBLE -> Double.longBitsToDouble(Bytes.readLong(bytes, at));
            case DECIMAL -> new BigDecimal(new String(bytes, at, length, US_ASCII));
            case DATE, DATETIME, TIMESTAMP -> time(bytes, at, length);
            case TIME -> IsoText.duration(bytes, at, length);
            case TEXT, JSON -> {
                String text = characters.decode(bytes, at, length);
                yield text != null ? text : Arrays.copyOfRange(bytes, at, at + length);
            }
            case BYTES -> Arrays.copyOfRange(bytes, at, at + length);
            case UUID -> new UUID(Bytes.readLong(bytes, at), Bytes.readLong(bytes, at + Long.BYTES));
            case INET -> length == IPV4_BYTES ? dotted(bytes, at) : ipv6(bytes, at);
        };
    }

    @Override
    public byte @Nullable [] spell(Object value) {
        Object held = Holder.ofCell(portable()).hold(value);
        if (held == null || (held instanceof String text && !characters.holds(text))) {
            return null;
        }
        Bytes cell = new Bytes(0);
        switch (form()) {
            case INT -> cell.writeInt(((Number) held).intValue());
            case LONG -> cell.writeLong(((Number) held).longValue());
            case UNSIGNED_LONG -> {
                if (!(held instanceof BigDecimal number)
                        || number.signum() < 0
                        || number.toBigInteger().bitLength() > Long.SIZE) {
                    return null;
                }
                cell.writeLong(number.longValue());
            }
            case BOOLEAN -> cell.writeByte((Boolean) held ? 1 : 0);
            case FLOAT -> cell.writeInt(Float.floatToIntBits((Float) held));
            case DOUBLE -> cell.writeLong(Double.doubleToLongBits((Double) held));
            case DECIMAL, DATE, DATETIME, TIME -> Texts.write(cell, held);
            case TIMESTAMP -> Texts.write(cell, ((OffsetDateTime) held).toLocalDateTime());
            case TEXT, JSON -> cell.write(characters.encode((String) held));
            case BYTES -> cell.write((byte[]) held);
            case UUID -> {
                cell.writeLong(((UUID) held).getMostSignificantBits());
                cell.writeLong(((UUID) held).getLeastSignificantBits());
            }
            case INET -> {
                return null;
            }
        }
        return cell.toArray();
    }

    private Object time(byte[] bytes, int at, int length) {
        try {
            LocalDateTime time =
                    form() == Form.DATE ? IsoText.date(bytes, at).atStartOfDay() : IsoText.timestamp(bytes, at, length);
            if (time.getYear() > 0) {
                return form() == Form.DATE
                        ? time.toLocalDate()
                        : form() == Form.DATETIME ? time : time.atOffset(ZoneOffset.UTC);
            }
        } catch (DateTimeException e) {
            // There is no such day.
        }
        // A load and the log differ in the zeros at the end.
        return new Irregular(new String(bytes, at, length, US_ASCII).replaceFirst("\\.0*$|(?<=\\.\\d{1,6})0+$", ""));
    }

    private static String dotted(byte[] bytes, int at) {
        return IntStream.range(at, at + IPV4_BYTES)
                .mapToObj(next -> String.valueOf(bytes[next] & 0xFF))
                .collect(joining("."));
    }

    private static String ipv6(byte[] bytes, int at) {
        String full = IntStream.range(0, 8)
                .mapToObj(group -> Integer.toHexString(Bytes.readUnsignedShort(bytes, at + 2 * group)))
                .collect(joining(":"));
        if (full.startsWith("0:0:0:0:0:ffff:")) {
            return "::ffff:" + dotted(bytes, at + 12);
        }
        return ZERO_GROUPS
                .matcher(full)
                .results()
                .max(Comparator.comparingInt(
                        zeros -> zeros.group().replace(":", "").length()))
                .map(zeros -> full.substring(0, zeros.start()) + "::" + full.substring(zeros.end()))
                .orElse(full);
    }
}

package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import millrace.api.data.ValueType.Kind;
import millrace.testkit.Engine;

/** Every type of a source, each with its edge values and a way to make random ones, as SQL. */
final class Samples {
    /**
     * One type.
     *
     * @param kind how its values are compared
     * @param read the expression that gives its value at the source, with {@code %s} for the column
     */
    record Sample(String type, Kind kind, String read, Function<Random, String> random, List<String> edges) {
        /** With no other values than these. */
        Sample only(List<String> values) {
            return new Sample(type, kind, read, chance -> values.get(chance.nextInt(values.size())), values);
        }

        Sample readAs(String expression) {
            return new Sample(type, kind, expression, random, edges);
        }
    }

    private static final String ALPHABET = "aZ09 _%\t\n\\,\"é€ß日🌳";

    private Samples() {}

    static List<Sample> of(Engine engine) {
        return engine == Engine.POSTGRESQL
                ? postgres()
                : engine.isMysql() ? mysql(engine == Engine.MARIADB) : standard(engine);
    }

    private static List<Sample> postgres() {
        Function<Random, String> text = random -> "'" + text(random, 20) + "'";
        return List.of(
                sample("boolean", Kind.BOOLEAN, random -> String.valueOf(random.nextBoolean()), "true", "false"),
                integers("smallint", 16, false),
                integers("integer", 32, false),
                integers("bigint", 64, false),
                sample("oid", Kind.INTEGER, random -> String.valueOf(random.nextInt(1 << 30)), "0", "4294967295"),
                decimals("numeric(38,10)", 38, 10),
                decimals("numeric(12,0)", 12, 0),
                sample("numeric", Kind.DECIMAL, random -> decimal(random, 90, 40), "0", "1e100", "-1e-60", "1.50"),
                sample(
                                "money",
                                Kind.DECIMAL,
                                random -> "'" + decimal(random, 15, 2) + "'",
                                "'-92233720368547758.08'",
                                "'1000.5'")
                        .readAs("%s::numeric"),
                floats("real"),
                doubles("float8"),
                sample("text", Kind.TEXT, text, "''", "' '", "'NULL'", "'\\N'", "'007'", "repeat('🌳', 3000)"),
                sample("varchar(20)", Kind.TEXT, text, "'end '", "repeat('🌳', 20)"),
                sample("char(20)", Kind.TEXT, text, "''", "' a '").readAs("%s::text"),
                sample(
                        "bytea",
                        Kind.BINARY,
                        random -> "'\\x" + hex(random, 40) + "'",
                        "''",
                        "'\\x00'",
                        "'\\x5c090aff0027'"),
                sample(
                        "uuid",
                        Kind.UUID,
                        Samples::uuid,
                        "'00000000-0000-0000-0000-000000000000'",
                        "'ffffffff-ffff-ffff-ffff-ffffffffffff'"),
                sample(
                        "json",
                        Kind.JSON,
                        random -> "'[" + random.nextLong() + "]'",
                        "'{\"b\":  1.10, \"a\": 1e400, \"a\": null}'",
                        "'null'"),
                sample(
                        "jsonb",
                        Kind.JSON,
                        random -> "'{\"n\": " + decimal(random, 30, 12) + "}'",
                        "'\"é\\n\"'",
                        "'9007199254740993.10'"),
                dates(),
                sample("time", Kind.TIME, random -> "'" + clock(random, 24, 6) + "'", "'00:00'", "'23:59:59.999999'"),
                timestamps("timestamp", 6),
                timestamps("timestamp(0)", 0),
                sample(
                        "timestamptz",
                        Kind.INSTANT,
                        random -> "'" + date(random, 1900, 2100) + " " + clock(random, 24, 6) + "-03:30'",
                        "'2025-10-26 00:30+00'",
                        "'2025-10-26 01:30+00'",
                        "'0001-01-02 00:00+00'"),
                printed("interval", "'1 year 2 mons -3 days 04:05:06.7'", "'-178000000 years'"),
                printed("timetz", "'01:02:03.4+05:45'"),
                printed("inet", "'10.0.0.1'", "'2001:db8::/32'"),
                printed("cidr", "'10.0.0.0/8'"),
                printed("macaddr", "'08:00:2b:01:02:03'"),
                printed("bit(5)", "'10100'"),
                printed("varbit", "''", "'001'"),
                printed("xml", "'<a b=\"é\"/>'"),
                printed("point", "'(1.5,-2e-300)'"),
                printed("tsvector", "'a:1 b'"),
                printed("int4range", "'[1,5)'", "'empty'"),
                printed("int[]", "'{{1,NULL},{3,4}}'", "'{}'"),
                printed("text[]", "ARRAY['a,b', '\"', NULL, '']"),
                printed("mood", "'so, so'", "'glad'"),
                printed("pair", "'(1,\"a b\")'", "'(,)'"),
                sample("positive", Kind.DECIMAL, random -> decimal(random, 6, 2).replace("-", ""), "9999.99"));
    }

    private static List<Sample> mysql(boolean mariaDb) {
        Function<Random, String> text = random ->
                "_utf8mb4 X'" + HexFormat.of().formatHex(text(random, 20).getBytes(UTF_8)) + "'";
        List<Sample> samples = new ArrayList<>();
        for (Map.Entry<String, Integer> size : new TreeMap<>(
                        Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64))
                .entrySet()) {
            samples.addAll(List.of(
                    integers(size.getKey(), size.getValue(), false),
                    integers(size.getKey() + " unsigned", size.getValue(), true)));
        }
        for (int digits = 0; digits <= 6; digits++) {
            int fraction = digits;
            samples.add(timestamps("datetime(" + digits + ")", digits));
            samples.add(sample(
                    "time(" + digits + ")",
                    Kind.DURATION,
                    random -> "'" + (random.nextBoolean() ? "-" : "") + clock(random, 838, fraction) + "'",
                    "'-838:59:59'",
                    "'838:59:59'",
                    "'00:00:00'",
                    digits == 0 ? "'-00:00:01'" : "'-00:00:00." + "0".repeat(digits - 1) + "1'"));
            samples.add(sample(
                    "timestamp(" + digits + ") NULL",
                    Kind.INSTANT,
                    random -> "'" + date(random, 1971, 2037) + " " + clock(random, 24, fraction) + "'",
                    "'1970-01-02 00:00:01'",
                    "'2025-10-26 06:15:00'"));
        }
        samples.addAll(List.of(
                sample("int(6) unsigned zerofill", Kind.INTEGER, random -> String.valueOf(random.nextInt(1000)), "0"),
                sample("bit(1)", Kind.BOOLEAN, random -> String.valueOf(random.nextInt(2)), "0", "1")
                        .readAs("%s + 0"),
                integers("bit(10)", 10, true).readAs("%s + 0"),
                integers("bit(64)", 64, true).readAs("%s + 0"),
                sample("year", Kind.INTEGER, random -> String.valueOf(random.nextInt(1901, 2156)), "0", "1901", "2155")
                        .readAs("%s + 0"),
                decimals("decimal(65,30)", 65, 30),
                decimals("decimal(18,9)", 18, 9),
                decimals("decimal(5,5)", 5, 5),
                decimals("decimal(10,0)", 10, 0),
                floats("float"),
                doubles("double"),
                sample("float(7,2)", Kind.FLOAT, random -> decimal(random, 6, 2), "0.01"),
                dates(),
                sample("char(20)", Kind.TEXT, text, "''", "' a '"),
                sample("char(100)", Kind.TEXT, text, "repeat('🌳', 100)"),
                sample("varchar(20)", Kind.TEXT, text, "''", "'end '", "'NULL'", "'\\\\N'", "'007'"),
                sample("varchar(300) CHARSET utf16", Kind.TEXT, text, "repeat('é', 300)"),
                sample("char(20) CHARSET utf32", Kind.TEXT, text, "'é '"),
                sample(
                        "varchar(20) CHARSET latin1",
                        Kind.TEXT,
                        random -> "_latin1 X'" + hex(random, 20).replace("0", "8") + "'",
                        "_latin1 X'80818D8F909DFF'"),
                sample("varchar(20) CHARSET sjis", Kind.TEXT, random -> "'日本ｱ'", "_sjis X'5C7E815F955C'"),
                sample("tinytext CHARSET ujis", Kind.TEXT, random -> "'日本é'", "'丂'"),
                sample("text", Kind.TEXT, text, "repeat('🌳', 3000)"),
                sample("longtext", Kind.TEXT, text, "''"),
                sample(
                        "enum('lo', 'it''s, ok', '2', 'é')",
                        Kind.TEXT,
                        random -> String.valueOf(random.nextInt(1, 5)),
                        "'2'"),
                sample("set('a', 'b', 'c') CHARSET utf16", Kind.TEXT, random -> String.valueOf(random.nextInt(8)), "7"),
                sample(
                        "set('p', 'q', 'é', 'd', 'x', 'f', 'g', 'h', 'i')",
                        Kind.TEXT,
                        random -> String.valueOf(random.nextInt(512)),
                        "''"),
                sample(
                        "json",
                        Kind.JSON,
                        random -> "json_object('n', "
                                + scientific(random.nextDouble() * Math.pow(10, random.nextInt(-20, 20))) + ", 'i', "
                                + random.nextLong() + ")",
                        "'{\"b\": 1.10,  \"a\": [null, true, \"é\\\\n\", 18446744073709551615, 1e20, 100.0]}'",
                        "'null'"),
                sample("binary(4)", Kind.BINARY, random -> "X'" + hex(random, 4) + "'", "X''", "X'AB002000'"),
                sample("varbinary(300)", Kind.BINARY, random -> "X'" + hex(random, 300) + "'", "X''", "X'5C090A00'"),
                sample("mediumblob", Kind.BINARY, random -> "X'" + hex(random, 40) + "'", "repeat(X'FF00', 3000)"),
                sample(
                        "geometry",
                        Kind.BINARY,
                        random -> "point(" + random.nextInt() + ", 1.5)",
                        "st_geomfromtext('LINESTRING(0 0, 1 1)')")));
        if (mariaDb) {
            samples.addAll(List.of(
                    sample(
                            "uuid",
                            Kind.UUID,
                            Samples::uuid,
                            "'123e4567-e89b-12d3-a456-426614170000'",
                            "'00000000-0000-0000-0000-000000000000'"),
                    sample(
                            "inet6",
                            Kind.TEXT,
                            random -> "'2001:db8::" + Integer.toHexString(random.nextInt(1, 65536)) + "'",
                            "'::'",
                            "'::ffff:1.2.3.4'",
                            "'1:0:0:2::'"),
                    sample("varchar(300) COMPRESSED", Kind.TEXT, text, "''", "repeat('é', 300)"),
                    sample(
                            "blob COMPRESSED",
                            Kind.BINARY,
                            random -> "X'" + hex(random, 40) + "'",
                            "repeat(X'FF00', 3000)")));
        }
        return samples;
    }

    private static List<Sample> standard(Engine engine) {
        return List.of(
                sample("boolean", Kind.BOOLEAN, random -> String.valueOf(random.nextBoolean()), "true"),
                integers("smallint", 16, false),
                integers("integer", 32, false),
                integers("bigint", 64, false),
                decimals("decimal(31,10)", 31, 10),
                floats("real"),
                doubles("double precision"),
                sample("varchar(40)", Kind.TEXT, random -> "'" + text(random, 20) + "'", "''", "'end '"),
                sample("clob", Kind.TEXT, random -> "'" + text(random, 20) + "'", "''"),
                sample(
                        engine == Engine.H2 ? "varbinary(40)" : "varchar(40) for bit data",
                        Kind.BINARY,
                        random -> "X'" + hex(random, 40) + "'",
                        "X'00'"),
                dates(),
                sample("time", Kind.TIME, random -> "'" + clock(random, 24, 0) + "'", "'00:00:00'"),
                sample(
                        "timestamp",
                        Kind.TIMESTAMP,
                        random -> "'" + date(random, 1900, 2100) + " " + clock(random, 24, 6) + "'",
                        "'2025-03-30 02:30:00'"));
    }

    private static Sample sample(String type, Kind kind, Function<Random, String> random, String... edges) {
        return new Sample(type, kind, "%s", random, List.of(edges));
    }

    /** A type that other engines get as its text. */
    private static Sample printed(String type, String... values) {
        return sample(type, Kind.TEXT, random -> values[random.nextInt(values.length)], values)
                .readAs("CASE num_nulls(%1$s) WHEN 0 THEN concat(%1$s) END");
    }

    private static Sample integers(String type, int bits, boolean unsigned) {
        BigInteger least =
                unsigned ? BigInteger.ZERO : BigInteger.ONE.shiftLeft(bits - 1).negate();
        BigInteger most = least.add(BigInteger.ONE.shiftLeft(bits)).subtract(BigInteger.ONE);
        return sample(
                type,
                Kind.INTEGER,
                random -> least.add(new BigInteger(bits, random)).toString(),
                least.toString(),
                most.toString(),
                "0",
                "1");
    }

    private static Sample decimals(String type, int digits, int scale) {
        String most = new BigDecimal(BigInteger.TEN.pow(digits).subtract(BigInteger.ONE), scale).toPlainString();
        return sample(
                type,
                Kind.DECIMAL,
                random -> decimal(random, random.nextInt(1, digits + 1), scale),
                most,
                "-" + most,
                "0",
                BigDecimal.valueOf(-1, scale).toPlainString());
    }

    private static Sample floats(String type) {
        return sample(
                type,
                Kind.FLOAT,
                random -> scientific((float) (random.nextGaussian() * Math.pow(10, random.nextInt(-30, 30)))),
                "0.1",
                "16777215",
                "-3.4e38",
                "1.2e-38");
    }

    private static Sample doubles(String type) {
        return sample(
                type,
                Kind.DOUBLE,
                random -> scientific(random.nextGaussian() * Math.pow(10, random.nextInt(-300, 300))),
                "0.30000000000000004e0",
                "-1.7976931348623157e308",
                "2.3e-308",
                "0");
    }

    private static Sample dates() {
        return sample(
                "date",
                Kind.DATE,
                random -> "'" + date(random, 1600, 9999) + "'",
                "'0001-01-01'",
                "'1000-02-28'",
                "'9999-12-31'",
                "'1969-12-31'");
    }

    /** The second edge is one that the JVM's zone skips. */
    private static Sample timestamps(String type, int digits) {
        return sample(
                type,
                Kind.TIMESTAMP,
                random -> "'" + date(random, 1600, 9999) + " " + clock(random, 24, digits) + "'",
                "'0001-01-01 00:00:00'",
                "'2025-03-30 02:30:00'",
                "'9999-12-31 23:59:59" + (digits == 0 ? "" : "." + "9".repeat(digits)) + "'");
    }

    private static String scientific(Number number) {
        return number + (number.toString().contains("E") ? "" : "E0");
    }

    private static String decimal(Random random, int digits, int scale) {
        BigDecimal number = new BigDecimal(new BigInteger(4 * digits, random).mod(BigInteger.TEN.pow(digits)), scale);
        return (random.nextBoolean() ? number : number.negate()).toPlainString();
    }

    private static String date(Random random, int firstYear, int lastYear) {
        return LocalDate.ofYearDay(random.nextInt(firstYear, lastYear), random.nextInt(1, 366))
                .toString();
    }

    private static String clock(Random random, int hours, int digits) {
        return String.format(
                        Locale.ROOT, "%02d:%02d:%02d", random.nextInt(hours), random.nextInt(60), random.nextInt(60))
                + (digits == 0
                        ? ""
                        : random.ints(digits, 0, 10).mapToObj(String::valueOf).collect(joining("", ".", "")));
    }

    private static String text(Random random, int longest) {
        int[] characters = ALPHABET.codePoints().toArray();
        return random.ints(random.nextInt(longest + 1), 0, characters.length)
                .mapToObj(index -> Character.toString(characters[index]))
                .collect(joining());
    }

    private static String hex(Random random, int longest) {
        byte[] bytes = new byte[random.nextInt(1, longest + 1)];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Of any version, with the variant that MariaDB asks for. */
    private static String uuid(Random random) {
        return "'" + new UUID(random.nextLong() & ~0x8000L, random.nextLong() | Long.MIN_VALUE) + "'";
    }
}

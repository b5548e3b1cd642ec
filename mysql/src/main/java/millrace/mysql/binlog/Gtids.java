package millrace.mysql.binlog;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The last transaction of each of MariaDB's domains, or of each of MySQL's servers. These name a position on any replica.
 *
 * @param last in order of their streams
 */
public record Gtids(List<Gtid> last) {
    private static final Pattern OF_MARIADB = Pattern.compile("(\\d+)-(\\d+)-(\\d+)");
    private static final Pattern OF_MYSQL = Pattern.compile("([0-9a-f-]{36}):(?:1-)?(\\d+)");

    /**
     * One transaction.
     *
     * @param stream MariaDB's domain, or MySQL's server
     * @param server the one that wrote it in a domain, or -1 on MySQL
     */
    public record Gtid(String stream, long server, long number) {
        @Override
        public String toString() {
            return server < 0
                    ? stream + (number == 1 ? ":" : ":1-") + number
                    : stream + "-" + server + "-" + Long.toUnsignedString(number);
        }
    }

    /** Reads a server's own spelling. Null for a set of MySQL's that has holes or tags, which a last number cannot stand for. */
    public static @Nullable Gtids parse(String text) {
        List<Gtid> last = new ArrayList<>();
        for (String part : text.isBlank() ? new String[0] : text.split(",")) {
            Matcher mariaDb = OF_MARIADB.matcher(part.strip());
            Matcher mysql = OF_MYSQL.matcher(part.strip());
            if (mariaDb.matches()) {
                last.add(new Gtid(
                        mariaDb.group(1), Long.parseLong(mariaDb.group(2)), Long.parseUnsignedLong(mariaDb.group(3))));
            } else if (mysql.matches() && (part.contains(":1-") || part.endsWith(":1"))) {
                last.add(new Gtid(mysql.group(1), -1, Long.parseLong(mysql.group(2))));
            } else {
                return null;
            }
        }
        last.sort(Comparator.comparing(Gtid::stream));
        return new Gtids(last);
    }

    /** With one more transaction. Null if that leaves a hole in a set of MySQL's, which may lag behind the place where reading {@code begins}. */
    @Nullable
    Gtids then(Gtid next, boolean begins) {
        List<Gtid> all = new ArrayList<>(last);
        int place = 0;
        while (place < all.size() && all.get(place).stream().compareTo(next.stream()) < 0) {
            place++;
        }
        long former = place < all.size() && all.get(place).stream().equals(next.stream())
                ? all.remove(place).number()
                : 0;
        all.add(place, next);
        return next.server() < 0 && (begins ? next.number() <= former : next.number() != former + 1)
                ? null
                : new Gtids(all);
    }

    public boolean covers(Gtids other) {
        return other.last.stream()
                .allMatch(theirs -> last.stream()
                        .anyMatch(ours -> ours.stream().equals(theirs.stream())
                                && Long.compareUnsigned(ours.number(), theirs.number()) >= 0));
    }

    /** Whether two servers have each given one number of a domain to a transaction of their own. */
    boolean contradicts(Gtids other) {
        return other.last.stream()
                .anyMatch(theirs -> last.stream()
                        .anyMatch(ours -> ours.stream().equals(theirs.stream())
                                && ours.number() == theirs.number()
                                && ours.server() != theirs.server()));
    }

    @Override
    public String toString() {
        return last.stream().map(Gtid::toString).collect(joining(","));
    }
}

package millrace.sql.history;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.connector.Stage;
import millrace.api.data.Ibmsnap;
import millrace.api.data.Sequence;
import millrace.api.data.TableName;
import millrace.api.target.TableProgress;
import millrace.sql.Dialect;
import millrace.sql.OwnTypes;
import millrace.sql.Sql;
import millrace.sql.match.Naming;
import org.jspecify.annotations.Nullable;

/** The tables that say what a stage holds and who reads it. The caller commits. */
public final class StageTables {

    private static final int FORMAT = 1;
    private static final String SETTINGS = "stage";

    private static final Map<String, String> LAYOUT = Map.of(
            "register",
            "source_owner {name} NOT NULL, source_table {name} NOT NULL, cd_table {name}, ccd_owner {name}, ccd_table {name},"
                    + " source_complete {word} NOT NULL, source_condensed {word} NOT NULL, synchpoint {sequence}, ccd_old_synchpoint {sequence},"
                    + " cd_old_synchpoint {sequence}, feed_id {word} NOT NULL, capture {name}, capture_id {word}, capture_copy {line},"
                    + " capture_since {text}, generation {word} NOT NULL, description {text} NOT NULL, PRIMARY KEY (feed_id)",
            "pruncntl",
            "apply_qual {name} NOT NULL, source_owner {name} NOT NULL, source_table {name} NOT NULL, synchpoint {sequence},"
                    + " subscriber_id {word} NOT NULL, feed_id {word} NOT NULL, token {word} NOT NULL, PRIMARY KEY (subscriber_id, feed_id)",
            "truncation",
            "feed_id {word} NOT NULL, ibmsnap_commitseq {sequence} NOT NULL, ibmsnap_intentseq {sequence} NOT NULL,"
                    + " commit_micros {count} NOT NULL, PRIMARY KEY (ibmsnap_commitseq, ibmsnap_intentseq, feed_id)");

    /** As SQL names them. */
    public final String register;

    public final String pruncntl;
    public final String truncations;
    private final String settings;
    private final Dialect.Control control;
    private final Naming naming;

    /** The id tells it from a stage that was set up in its place. */
    public record Settings(String id, Duration retention) {}

    /** The dialect has connected. */
    public StageTables(Dialect dialect) {
        this.control = dialect.control();
        this.naming = dialect.tables().grammar().naming();
        this.register = name(Ibmsnap.PREFIX + "register");
        this.pruncntl = name(Ibmsnap.PREFIX + "pruncntl");
        this.truncations = name(Ibmsnap.PREFIX + "truncation");
        this.settings = control.name(SETTINGS);
    }

    /** How SQL names a table in the default schema. */
    public String name(String table) {
        return naming.quote(new TableName(naming.defaultSchema(), table));
    }

    /** Those of a CD, or of the UOW table. */
    public Sequences unitsOfWorkIn(String table) {
        return new Sequences(control, name(table), Ibmsnap.UOWID.name());
    }

    public static String newId() {
        return HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
    }

    /** Empty if the database holds no stage. */
    public Optional<Settings> settings(Connection connection) throws SQLException {
        if (!control.exists(connection, SETTINGS)) {
            return Optional.empty();
        }
        return Sql.list(connection, "SELECT format, id, retention_seconds FROM " + settings, row -> {
                    if (row.getInt(1) > FORMAT) {
                        throw ReplicationException.stop(new Problem(
                                null,
                                "the stage has format " + row.getInt(1) + ", and this Millrace reads up to format "
                                        + FORMAT,
                                "use the Millrace that wrote it, or a later one"));
                    }
                    return new Settings(row.getString(2), Duration.ofSeconds(row.getLong(3)));
                })
                .stream()
                .findFirst();
    }

    /** Creates what is missing. It may commit. */
    public void create(Connection connection) throws SQLException {
        if (settings(connection).isPresent()) {
            return;
        }
        control.setUp(connection, () -> {
            for (Map.Entry<String, String> table : LAYOUT.entrySet()) {
                create(connection, name(Ibmsnap.PREFIX + table.getKey()), table.getValue());
            }
            create(
                    connection,
                    settings,
                    "format integer NOT NULL, id {word} NOT NULL, retention_seconds {count} NOT NULL, PRIMARY KEY (format)");
            if (settings(connection).isEmpty()) {
                Sql.update(
                        connection,
                        "INSERT INTO " + settings + " VALUES (?, ?, ?)",
                        FORMAT,
                        newId(),
                        Stage.USUAL_RETENTION.toSeconds());
            }
        });
    }

    private void create(Connection connection, String table, String columns) throws SQLException {
        Sql.execute(
                connection,
                "CREATE TABLE IF NOT EXISTS " + table + " (" + OwnTypes.spelled(columns, control) + ")"
                        + control.tableOptions());
    }

    public void retain(Connection connection, Duration retention) throws SQLException {
        Sql.update(connection, "UPDATE " + settings + " SET retention_seconds = ?", retention.toSeconds());
    }

    public List<Feed> feeds(Connection connection) throws SQLException {
        return feeds(connection, Description::parse);
    }

    /** For a caller that reads them often, and remembers what it has parsed. */
    public List<Feed> feeds(Connection connection, Function<String, Description> descriptions) throws SQLException {
        return Sql.list(
                connection,
                "SELECT * FROM " + register + " ORDER BY source_owner, source_table",
                row -> feed(row, descriptions));
    }

    /** The ids of a replication's feeds, by their CCDs, and by their CDs with an empty schema. */
    Map<TableName, Set<String>> idsByTable(Connection connection, String capture) throws SQLException {
        Map<TableName, Set<String>> ids = new HashMap<>();
        for (Feed feed : outlinesOf(connection, capture)) {
            Stream.concat(Stream.ofNullable(feed.cd()).map(cd -> new TableName("", cd)), Stream.ofNullable(feed.ccd()))
                    .forEach(table -> ids.computeIfAbsent(table, unused -> new HashSet<>())
                            .add(feed.id()));
        }
        return ids;
    }

    /** A replication's feeds without their descriptions, which are slow to parse. */
    private List<Feed> outlinesOf(Connection connection, String capture) throws SQLException {
        return Sql.list(
                connection,
                "SELECT * FROM " + register + " WHERE capture = ?",
                row -> feed(row, unread -> Description.NONE),
                capture);
    }

    Feed feed(Connection connection, String id) throws SQLException {
        return Sql.one(
                connection,
                "SELECT * FROM " + register + " WHERE feed_id = ?",
                row -> feed(row, Description::parse),
                id);
    }

    private static Feed feed(ResultSet row, Function<String, Description> descriptions) throws SQLException {
        String ccd = row.getString("ccd_table");
        String capture = row.getString("capture");
        return new Feed(
                row.getString("feed_id"),
                new TableName(row.getString("source_owner"), row.getString("source_table")),
                row.getString("cd_table"),
                ccd == null ? null : new TableName(row.getString("ccd_owner"), ccd),
                row.getString("source_complete").equals("Y"),
                row.getString("source_condensed").equals("Y"),
                sequence(row, "synchpoint"),
                sequence(row, "cd_old_synchpoint"),
                capture == null
                        ? null
                        : new Feed.Capture(
                                capture,
                                row.getString("capture_id"),
                                row.getString("capture_copy"),
                                row.getString("capture_since")),
                row.getString("generation"),
                descriptions.apply(row.getString("description")));
    }

    public static Sequence sequence(ResultSet row, String column) throws SQLException {
        byte[] bytes = row.getBytes(column);
        return bytes == null ? Sequence.ZERO : Sequence.of(bytes);
    }

    /** Leaves its sequences to those who move them, unless they start anew. A new generation starts its CCD anew, and sends its subscribers to refresh. */
    public void save(Connection connection, Feed feed, @Nullable Feed former) throws SQLException {
        Feed.Capture capture = feed.capture();
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        values.put("source_owner", feed.table().schema());
        values.put("source_table", feed.table().name());
        values.put("cd_table", feed.cd());
        values.put("ccd_owner", feed.ccd() == null ? null : feed.ccd().schema());
        values.put("ccd_table", feed.ccd() == null ? null : feed.ccd().name());
        values.put("source_complete", feed.complete() ? "Y" : "N");
        values.put("source_condensed", feed.condensed() ? "Y" : "N");
        values.put("capture", capture == null ? null : capture.name());
        values.put("capture_id", capture == null ? null : capture.id());
        values.put("capture_copy", capture == null ? null : capture.copy());
        values.put("capture_since", capture == null ? null : capture.since());
        values.put("generation", feed.generation());
        values.put("description", feed.description().toString());
        if (former == null || !former.group().equals(feed.group())) {
            values.put("cd_old_synchpoint", feed.pruned().bytes());
        }
        if (former == null || !former.generation().equals(feed.generation())) {
            values.put("synchpoint", feed.synchpoint().bytes());
            values.put("ccd_old_synchpoint", feed.synchpoint().bytes());
            if (former != null) {
                sendToRefresh(connection, feed);
            }
        }
        Sql.update(
                connection,
                former == null
                        ? "INSERT INTO " + register + " (" + String.join(", ", values.keySet()) + ", feed_id) VALUES ("
                                + "?, ".repeat(values.size()) + "?)"
                        : "UPDATE " + register + " SET " + String.join(" = ?, ", values.keySet())
                                + " = ? WHERE feed_id = ?",
                Stream.concat(values.values().stream(), Stream.of(feed.id())).toArray());
        if (former != null && !former.table().equals(feed.table())) {
            Sql.update(
                    connection,
                    "UPDATE " + pruncntl + " SET source_owner = ?, source_table = ? WHERE feed_id = ?",
                    feed.table().schema(),
                    feed.table().name(),
                    feed.id());
        }
    }

    /** A CD's subscribers learn of it from the generation alone, and keep their rows, which keep the changes that a history is owed. */
    void sendToRefresh(Connection connection, Feed feed) throws SQLException {
        if (feed.ccd() != null) {
            Sql.update(connection, "DELETE FROM " + pruncntl + " WHERE feed_id = ?", feed.id());
        }
    }

    /** Those of a replication's feeds for which it has no table any more. No index serves a join of the two. */
    void markLeft(Connection connection, String capture) throws SQLException {
        Set<String> copies = Set.copyOf(Sql.list(
                connection,
                "SELECT target_table FROM " + control.name("tables") + " WHERE replication = ?",
                row -> row.getString(1),
                capture));
        for (Feed feed : outlinesOf(connection, capture)) {
            if (!copies.contains(requireNonNull(feed.capture()).copy())) {
                Sql.update(
                        connection,
                        "UPDATE " + register + " SET capture_since = ? WHERE feed_id = ?",
                        Feed.Capture.LEFT,
                        feed.id());
            }
        }
    }

    void remove(Connection connection, Feed feed) throws SQLException {
        for (String table : List.of(register, pruncntl, truncations)) {
            Sql.update(connection, "DELETE FROM " + table + " WHERE feed_id = ?", feed.id());
        }
    }

    /** The feed's rows up to this intent are gone. */
    void listTruncation(Connection connection, String feed, Sequence commit, Sequence intent, long micros)
            throws SQLException {
        Sql.update(
                connection,
                "INSERT INTO " + truncations + " VALUES (?, ?, ?, ?)",
                feed,
                commit.bytes(),
                intent.bytes(),
                micros);
    }

    /** The newest sequence that a feed had when it was last loaded. */
    public Sequence loadedAt(Connection connection, String feed) throws SQLException {
        return Sql.one(
                connection,
                "SELECT ccd_old_synchpoint FROM " + register + " WHERE feed_id = ?",
                row -> sequence(row, "ccd_old_synchpoint"),
                feed);
    }

    /** Tells the state of any feed, as the replications that write here stand now. */
    public Function<Feed, Feed.State> states(Connection connection) throws SQLException {
        record Stored(TableProgress.Phase phase, @Nullable String since) {}
        Map<List<String>, Stored> copies = new HashMap<>();
        boolean listed = control.exists(connection, "tables");
        boolean hidden = !listed && control.mayBeHidden(connection, "tables");
        if (listed) {
            Sql.each(
                    connection,
                    "SELECT replication, target_table, phase, since FROM " + control.name("tables"),
                    row -> copies.put(
                            List.of(row.getString(1), row.getString(2)),
                            new Stored(TableProgress.Phase.valueOf(row.getString(3)), row.getString(4))));
        }
        return feed -> {
            Feed.Capture capture = feed.capture();
            if (capture == null) {
                return Feed.State.READY;
            }
            if (hidden) {
                // It would pass for ended.
                throw ReplicationException.stop(new Problem(
                        null,
                        "the stage's user may not read " + control.name("tables") + ", which has the capture's state",
                        "grant the user SELECT on that table, and run again"));
            }
            Stored copy = copies.get(List.of(capture.name(), capture.copy()));
            return switch (copy == null ? TableProgress.Phase.DROPPED : copy.phase()) {
                case DROPPED -> Feed.State.ENDED;
                case BLOCKED -> Feed.State.BLOCKED;
                case FOLLOWING ->
                    !feed.generation().isEmpty()
                                    && capture.since()
                                            .equals(requireNonNull(copy).since())
                            ? Feed.State.READY
                            : Feed.State.WAITING;
                case LOADING, INDEXING, RELOADING, REPAIRING, RETRYING, SKIPPING -> Feed.State.WAITING;
            };
        };
    }
}

package millrace.kafka.source.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.Objects;
import millrace.api.data.TableName;
import millrace.kafka.source.envelope.Envelope.Origin;
import millrace.kafka.source.envelope.Envelope.SnapshotRow;

/** Reads the {@code source} of each of one partition's records. */
final class OriginReader {
    private static final int LONG_DIGITS = 18;

    private TableName table = new TableName("", "");

    Origin read(JsonParser json) throws IOException {
        Json.expect(json, JsonToken.START_OBJECT, "a source");
        String database = "";
        String schema = "";
        String name = "";
        SnapshotRow snapshot = SnapshotRow.NONE;
        LogPlace.Kind log = LogPlace.Kind.UNKNOWN;
        long server = 0;
        long transaction = 0;
        long gtid = 0;
        long lastCommit = 0;
        long micros = 0;
        long logged = 0;
        while (Json.nextMember(json)) {
            switch (json.currentName()) {
                case "db" -> database = json.getValueAsString("");
                case "schema" -> schema = json.getValueAsString("");
                case "table" -> name = json.getValueAsString("");
                case "snapshot" -> snapshot = snapshotRow(json.getValueAsString(""));
                case "server_id" -> server = Json.numberOrZero(json);
                case "txId" -> transaction = Json.numberOrZero(json);
                case "gtid" -> gtid = lastDigits(json.getValueAsString(""));
                // PostgreSQL's, Oracle's, and MySQL's within a numbered file. No other connector sends truncations.
                case "lsn", "pos" -> logged += Json.numberOrZero(json);
                case "scn" -> logged += lastDigits(json.getValueAsString(""));
                case "file" -> {
                    logged += lastDigits(json.getValueAsString("")) << Integer.SIZE;
                    log = LogPlace.Kind.BINLOG;
                }
                // Debezium's for PostgreSQL is the text ["last commit","lsn"], with null for one that it lacks.
                case "sequence" -> {
                    String pair = json.getValueAsString("");
                    int comma = pair.indexOf(',');
                    if (comma > 0) {
                        lastCommit = lastDigits(pair.substring(0, comma - 1));
                        log = LogPlace.Kind.WAL;
                    }
                }
                case "ts_ms" -> micros = Math.max(micros, Json.numberOrZero(json) * 1_000);
                case "ts_us" -> micros = Math.max(micros, Json.numberOrZero(json));
                default -> {}
            }
            json.skipChildren();
        }
        logged = Math.max(logged, 0);
        LogPlace place = switch (snapshot) {
            case FIRST, FURTHER -> new LogPlace(LogPlace.Kind.SNAPSHOT, 0, 0, 0, logged);
            case LAST, INCREMENTAL -> LogPlace.UNKNOWN;
            case NONE ->
                log == LogPlace.Kind.UNKNOWN || logged == 0
                        ? LogPlace.UNKNOWN
                        : new LogPlace(log, Objects.hash(database, server), transaction + gtid, lastCommit, logged);
        };
        return new Origin(
                tableOf(schema.isEmpty() ? database : schema, name), transaction, micros, logged, snapshot, place);
    }

    private TableName tableOf(String schema, String name) {
        if (name.isEmpty()) {
            throw Unreadable.malformed("its source names no table");
        }
        if (!table.name().equals(name) || !table.schema().equals(schema)) {
            table = new TableName(schema, name);
        }
        return table;
    }

    private static SnapshotRow snapshotRow(String mark) {
        return switch (mark) {
            case "first", "first_in_data_collection" -> SnapshotRow.FIRST;
            case "true" -> SnapshotRow.FURTHER;
            case "last", "last_in_data_collection" -> SnapshotRow.LAST;
            case "incremental" -> SnapshotRow.INCREMENTAL;
            default -> SnapshotRow.NONE;
        };
    }

    /** The number that a text ends in, or 0. */
    private static long lastDigits(String text) {
        int start = text.length();
        while (start > 0 && text.length() - start < LONG_DIGITS && Character.isDigit(text.charAt(start - 1))) {
            start--;
        }
        return start == text.length() ? 0 : Long.parseLong(text, start, text.length(), 10);
    }
}

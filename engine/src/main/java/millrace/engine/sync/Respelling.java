package millrace.engine.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import millrace.api.data.Column;
import millrace.api.data.ColumnType;
import millrace.api.data.Operation;
import millrace.api.data.Row;
import millrace.api.data.RowChange;
import millrace.api.data.Transaction;
import millrace.api.data.ValueType;
import millrace.api.source.Source;
import millrace.api.sync.Desk;
import org.jspecify.annotations.Nullable;

/**
 * Gives the branch the hub's form of a row that the branch wrote: a text that the hub's type prints anew, or a column that only the hub
 * computes. The hub reads such a row back, and notes a digest of what it was given and of what it keeps. The branch takes the hub's row
 * only while both sides still have just those. That changes no value, so it is no touch, and it may come at any time.
 *
 * <p>If either row has changed since, that change settles the row: the hub's comes down, and the branch's is read back in its turn. A plain
 * resend would undo the branch's newer changes for a moment, with no conflict to excuse it. Nothing echoes, since only the branch is written.
 */
final class Respelling {
    private static final int ROWS_AT_ONCE = 200;

    private final Pair pair;

    /** Of the hub's columns, those that neither side computes, and those whose spelling it may change. */
    private final List<Integer> plain = new ArrayList<>();

    private final List<Integer> respelled = new ArrayList<>();
    private boolean computes;

    /** For each of the hub's columns, {@code places} has its index among the branch's, or -1. */
    Respelling(Pair pair, List<Column> atBranch, List<Integer> places) {
        this.pair = pair;
        // A row in a former shape is sent again anyway.
        for (int index = 0; index < places.size() && !pair.isFormer(); index++) {
            Column atHub = pair.hub.columns().get(index);
            Column own = atBranch.get(places.get(index));
            computes |= atHub.generated() && !own.generated();
            if (!atHub.generated() && !own.generated()) {
                plain.add(index);
                if (mayRespell(atHub.type(), own.type())) {
                    respelled.add(index);
                }
            }
        }
    }

    private static boolean mayRespell(ColumnType hub, ColumnType branch) {
        return branch.portable().kind() == ValueType.Kind.DECIMAL
                ? !branch.hasOneSpelling() && hub.hasOneSpelling()
                : branch.keepsTexts() && !hub.keepsTexts();
    }

    /** Those in which the hub may take any spelling. A key is not among them, since later changes have to find its row. */
    Set<String> looseColumns() {
        return Set.copyOf(pair.hub.namesOf(respelled.stream()
                .filter(column -> !pair.hub.key().contains(column))
                .toList()));
    }

    /** At the hub, once the window is written. A row whose very key is respelled is added to the {@code resends}, under both. */
    void compare(HubSide hub, Window window, List<Note.Named> resends) {
        if (!computes && respelled.isEmpty()) {
            return;
        }
        List<Row> rows = window.claimsOn(pair).stream()
                .filter(claim -> !claim.lost)
                .flatMap(claim -> Stream.ofNullable(claim.last().change.after()))
                .toList();
        for (int first = 0; first < rows.size(); first += ROWS_AT_ONCE) {
            compare(hub, rows.subList(first, Math.min(first + ROWS_AT_ONCE, rows.size())), resends);
        }
    }

    private void compare(HubSide hub, List<Row> rows, List<Note.Named> resends) {
        Map<RowKey, Row> given = new HashMap<>();
        List<Row> keys = new ArrayList<>();
        for (Row row : rows) {
            Row key = pair.atHub(pair.name(pair.rising, row));
            if (key != null) {
                given.put(pair.keyOf(pair.rising, row), row);
                keys.add(key);
            }
        }
        List<Note.Respelled> found = new ArrayList<>();
        boolean rekeyed = false;
        for (List<@Nullable Object> stored : hub.desk().lock(pair.twin, keys)) {
            Note.Named name = new Note.Named(
                    pair.hub.name(),
                    pair.hub.key().stream()
                            .map(column -> requireNonNull(stored.get(column)))
                            .toList());
            Row row = given.remove(pair.keyOf(name));
            if (row == null) {
                resends.add(name);
                rekeyed = true;
            } else if (computes || differs(row, stored)) {
                found.add(new Note.Respelled(
                        name, digest(column -> pair.rising.value(row, column)), digest(stored::get)));
            }
        }
        if (rekeyed) {
            // The old key goes first, since the branch may have the same unique values under it.
            given.values().forEach(row -> resends.add(0, pair.name(pair.rising, row)));
        }
        if (!found.isEmpty()) {
            hub.ask(new Note.Respell(columns(), found));
        }
    }

    private boolean differs(Row given, List<@Nullable Object> stored) {
        return respelled.stream()
                .anyMatch(column ->
                        !Objects.equals(spelling(pair.rising.value(given, column)), spelling(stored.get(column))));
    }

    private static @Nullable String spelling(@Nullable Object value) {
        return value instanceof BigDecimal number ? number.toPlainString() : Values.plain(value);
    }

    /** Whether the note's digests are of the columns that the table has now. */
    boolean fits(Note.Respell note) {
        return note.columns() == columns();
    }

    /** At the branch, locks the note's rows, and returns the updates that give them the hub's form. */
    List<RowChange> updates(Note.Respell note, Source hub, Desk branch) {
        Map<Long, Row> byDigest = new HashMap<>();
        List<Row> rows = new ArrayList<>();
        for (Note.Respelled noted : note.rows()) {
            Row key = pair.atHub(noted.row());
            Row row = key == null ? null : pair.fetch(hub, key);
            if (row != null && digest(column -> pair.hub.value(row, column)) == noted.stored()) {
                rows.add(row);
                byDigest.put(noted.given(), row);
                // A copy in the hub's own engine is read back through the hub's types.
                byDigest.put(noted.stored(), row);
            }
        }
        return branch.lock(pair.hub, rows).stream()
                .flatMap(values -> Stream.ofNullable(byDigest.get(digest(values::get))))
                .map(row -> new RowChange(pair.hub, Operation.UPDATE, row, row, Transaction.NONE))
                .toList();
    }

    private long columns() {
        return digest(column -> pair.hub.columns().get(column).name() + " "
                + pair.hub.columns().get(column).type().declaration() + " "
                + pair.rising.columns().get(column).type().declaration());
    }

    private long digest(IntFunction<@Nullable Object> values) {
        HashStream64 digest = Hashing.komihash5_0().hashStream();
        for (int column : plain) {
            String text = Values.plain(values.apply(column));
            digest.putBoolean(text == null).putString(requireNonNullElse(text, ""));
        }
        return digest.getAsLong();
    }
}

package millrace.sql.plain;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Operation;
import millrace.api.data.RowChange;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.data.Truncation;
import millrace.api.target.Step;
import millrace.api.target.Step.Batch;
import millrace.sql.BatchWriter;
import millrace.sql.Sql;
import millrace.sql.Update;
import millrace.sql.match.Copy;
import org.jspecify.annotations.Nullable;

/** Writes large batches in bulk if the engine can, and all else a row at a time. Each image is written when it is sent. */
final class PlainWriter implements BatchWriter {
    private final Connection connection;
    private final Function<Table, Copy> copies;
    private final RowByRow rows;
    private final @Nullable Bulk bulk;
    private final Flavor flavor;
    private boolean agreed = true;

    /** Work that has been prepared. It returns how many rows each change found. */
    @FunctionalInterface
    interface Counting {
        int[] run() throws SQLException;
    }

    PlainWriter(Connection connection, Flavor flavor, Function<Table, Copy> copies) {
        this.connection = connection;
        this.copies = copies;
        this.flavor = flavor;
        this.rows = new RowByRow(connection, flavor);
        this.bulk = flavor.bulk(connection).orElse(null);
    }

    @Override
    public Image prepare(List<Batch> batches) throws SQLException {
        List<Image> images = new ArrayList<>(batches.size());
        for (Batch batch : batches) {
            images.add(batch.action() == Step.Action.INSERT ? inserting(batch) : changing(batch));
        }
        return () -> {
            for (int next = 0; agreed && next < images.size(); next++) {
                images.get(next).send();
            }
        };
    }

    private Image inserting(Batch batch) throws SQLException {
        Copy copy = copies.apply(batch.table());
        Sql.Action insert = insertion(copy, batch.changes());
        if (copy.isMultiset() || !copy.destination().compensates(Operation.INSERT) || RowByRow.isGuarded(copy, batch)) {
            return insert::run;
        }
        Joined joined = joined(copy, batch);
        Counting look = joined == null ? rows.look(copy, batch.changes()) : joined::look;
        return () -> {
            agreed = Arrays.stream(look.run()).allMatch(found -> found == 0);
            if (agreed) {
                insert.run();
            }
        };
    }

    private Image changing(Batch batch) throws SQLException {
        Copy copy = copies.apply(batch.table());
        int least = batch.action().mayFindNothing() ? 0 : 1;
        Joined joined = joined(copy, batch);
        if (joined != null && copy.keyIsUnique()) {
            return () ->
                    agreed = joined.change() >= (long) least * batch.changes().size();
        }
        Counting counting = joined == null ? rows.change(copy, batch) : joined::lookAndChange;
        return () -> agreed = Arrays.stream(counting.run()).allMatch(found -> found >= least && found <= 1);
    }

    private Sql.Action insertion(Copy copy, List<RowChange> inserts) throws SQLException {
        Sql.Action inBulk = bulk == null || inserts.size() < bulk.fewestRows() ? null : bulk.insert(copy, inserts);
        return inBulk != null ? inBulk : rows.insert(copy, inserts);
    }

    private @Nullable Joined joined(Copy copy, Batch batch) throws SQLException {
        return bulk == null ? null : Joined.of(connection, flavor, bulk, copy, batch);
    }

    @Override
    public boolean hasDisagreed() {
        return !agreed;
    }

    @Override
    public boolean flush() {
        boolean outcome = agreed;
        agreed = true;
        return outcome;
    }

    @Override
    public boolean insert(List<Batch> pieces) throws SQLException {
        for (Batch piece : pieces) {
            insertion(copies.apply(piece.table()), piece.changes()).run();
        }
        return true;
    }

    @Override
    public int[] write(Batch batch) throws SQLException {
        Copy copy = copies.apply(batch.table());
        Joined joined = joined(copy, batch);
        return joined == null ? rows.change(copy, batch).run() : joined.lookAndChange();
    }

    /** By DELETE, since TRUNCATE commits by itself on some engines. Children go before their parents. */
    @Override
    public void empty(List<Truncation.Emptied> tables) throws SQLException {
        List<Copy> left = new ArrayList<>();
        for (Truncation.Emptied emptied : tables) {
            if (!emptied.parts().isEmpty()) {
                throw ReplicationException.emptiedInPart(emptied.table().name());
            }
            left.add(copies.apply(emptied.table()));
        }
        while (!left.isEmpty()) {
            Set<TableName> parents = new HashSet<>();
            left.forEach(copy -> parents.addAll(copy.destination().parents()));
            Copy next = left.stream()
                    .filter(copy -> !parents.contains(copy.destination().name()))
                    .findFirst()
                    .orElse(left.get(0));
            left.removeIf(copy -> copy.name().equals(next.name()));
            Sql.execute(connection, "DELETE FROM " + next.name());
        }
    }

    @Override
    public void checkDeferred() {
        // No flavor defers a constraint.
    }

    @Override
    public void reset() {
        agreed = true;
        rows.release();
    }

    @Override
    public boolean commit(Update guard, List<Update> rest) throws SQLException {
        rows.release();
        // See OpenConnections.rollBackAndClose.
        synchronized (connection) {
            if (Sql.update(connection, guard.sql(), guard.runs().get(0).toArray()) != 1) {
                return false;
            }
            for (Update update : rest) {
                Sql.batch(connection, update);
            }
            connection.commit();
            return true;
        }
    }
}

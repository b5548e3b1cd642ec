package millrace.sql;

import java.util.List;
import java.util.Map;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Row;
import millrace.api.data.Truncation;
import millrace.api.source.Definition;
import millrace.api.target.Destination;
import millrace.api.target.Difference;
import millrace.api.target.Loader;
import millrace.api.target.Term;
import millrace.sql.history.Histories;
import millrace.sql.history.Registrar;

/** Loads through the same writer as the log's inserts, so that both give the same values. */
final class SqlLoader implements Loader {

    private final Link link;
    private final ControlTables control;
    private final Registrar registrar;
    private final Term epoch;
    private final BatchWriter writer;
    private final UnfitNulls nulls;

    private final RowInserter inserter;
    private boolean marked;
    private final Redo redo;

    SqlLoader(Link link, ControlTables control, Term epoch) {
        this.link = link;
        this.control = control;
        this.registrar = control.registrar(link);
        this.epoch = epoch;
        this.nulls = new UnfitNulls(link.dialect.tables());
        this.writer = link.dialect.tables().writer(link.connection);
        this.inserter = new RowInserter(link, writer, nulls, control.quarantine);
        this.redo = new Redo(inserter, this::undo);
    }

    @Override
    public List<String> create(Destination destination, Definition definition) {
        return link.get(
                "create " + destination.name(),
                () -> link.dialect.tables().create(link.connection, destination.mapping(), definition));
    }

    @Override
    public void empty(List<Destination> destinations) {
        markOrigin();
        link.run("empty the tables before their load", () -> {
            writer.empty(Truncation.Emptied.whole(
                    destinations.stream().map(Destination::table).toList()));
            inserter.startOver(destinations);
        });
    }

    @Override
    public void clear(List<Destination> destinations) {
        markOrigin();
        deleteAll(destinations);
        redo.note(() -> deleteAll(destinations));
    }

    private void deleteAll(List<Destination> destinations) {
        link.run("empty the tables before their load", () -> {
            link.dialect.control().intendToWrite(link.connection);
            writer.deleteAll(destinations.stream()
                    .map(Destination::table)
                    .filter(table -> table.kind().isReplacedByLoad())
                    .toList());
            for (Destination destination : destinations) {
                boolean listed = control.lists(destination.table());
                if (!destination.table().kind().isReplacedByLoad()) {
                    Histories.startOver(link.connection, link.dialect, destination.table(), listed);
                }
                if (listed) {
                    registrar.withdraw(destination);
                }
            }
            inserter.startOver(destinations);
        });
    }

    @Override
    public int batchBytes() {
        return writer.loadBatchBytes();
    }

    @Override
    public void insert(Destination destination, List<Row> rows) {
        markOrigin();
        inserter.insert(destination, rows);
        redo.note(destination, rows);
    }

    @Override
    public Map<Integer, ReplicationException> offer(Destination destination, List<Row> rows) {
        markOrigin();
        return link.dialect.hasSavepoints() ? inserter.offer(destination, rows) : redo.offer(destination, rows);
    }

    private void undo() {
        writer.reset();
        link.run("undo a refused row", link.connection::rollback);
        nulls.take();
    }

    @Override
    public void keepRows(Destination destination) {
        inserter.keepRows(destination);
    }

    @Override
    public boolean mend(Destination destination, List<Difference> differences) {
        markOrigin();
        return new Mending(link, writer, inserter, destination).run(differences);
    }

    @Override
    public List<String> index(Destination destination, Definition definition) {
        return link.get(
                "index " + destination.name(),
                () -> link.dialect.tables().index(link.connection, destination.mapping(), definition));
    }

    private void markOrigin() {
        if (!marked) {
            control.sync.markOrigin(link);
            marked = true;
        }
    }

    @Override
    public void commit() {
        marked = false;
        link.run("commit a load", () -> {
            link.dialect.control().makeDurable(link.connection);
            if (!writer.commit(control.owner(epoch), List.of(control.tables.countUnfit(nulls.take())))) {
                throw ControlTables.fenced();
            }
        });
        redo.committed();
    }

    @Override
    public void close() {
        writer.reset();
        OpenConnections.rollBackAndClose(link.connection);
        redo.close();
    }
}

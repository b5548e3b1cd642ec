package millrace.sql;

import java.util.List;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.target.Alterer;
import millrace.api.target.Destination;
import millrace.api.target.TableProgress;
import millrace.api.target.Term;
import millrace.sql.alter.AlterScript;
import millrace.sql.history.HistorySql;
import millrace.sql.history.Registrar;
import millrace.sql.match.Copy;
import millrace.sql.match.Naming;

/** Alters copies on a connection of its own. */
final class SqlAlterer implements Alterer {
    private final Link link;
    private final Dialect.Tables tables;
    private final ControlTables control;
    private final Registrar registrar;
    private final Term term;

    SqlAlterer(Link link, ControlTables control, Term term) {
        this.link = link;
        this.tables = link.dialect.tables();
        this.control = control;
        this.registrar = control.registrar(link);
        this.term = term;
    }

    @Override
    public boolean undoesDdl() {
        return link.dialect.control().undoesDdl();
    }

    @Override
    public List<String> prepareTypes(Definition definition, List<Edit> edits) {
        return link.transact("alter a type", () -> tables.prepareTypes(link.connection, definition, edits));
    }

    @Override
    public void rename(String formerName, Destination destination) {
        Naming naming = tables.grammar().naming();
        if (!destination.exists()) {
            execute(
                    "rename " + formerName,
                    tables.grammar()
                            .renameTable(
                                    naming.quote(
                                            new TableName(destination.name().schema(), formerName)),
                                    naming.quote(destination.name().name())));
        }
        if (control.lists(destination.table())) {
            link.run(
                    "rename " + formerName,
                    () -> registrar.rename(new TableName(destination.name().schema(), formerName), destination));
        }
    }

    @Override
    public boolean canKeepRows(Rework rework) {
        AlterScript script = script(rework, true);
        return script.isExact()
                && script.addedBefore().stream()
                        .allMatch(column -> link.get(
                                "read " + rework.destination().name(),
                                () -> Sql.first(
                                                link.connection,
                                                1,
                                                "SELECT 1 FROM " + copy(rework).name() + " WHERE " + column
                                                        + " IS NOT NULL",
                                                row -> true)
                                        .isEmpty()));
    }

    @Override
    public void alter(Rework rework, boolean keepRows) {
        String doing = "follow a schema change in " + rework.destination().name();
        AlterScript script = script(rework, keepRows);
        boolean untouched = true;
        for (String statement : script.statements()) {
            try {
                execute(doing, statement);
            } catch (ReplicationException e) {
                throw untouched ? e.alteredNothing() : e;
            }
            untouched = false;
        }
        Table table = rework.destination().table();
        if (table.kind() instanceof TableKind.History && table.kind().appends()) {
            link.run(doing, () -> HistorySql.of(link.dialect, table).relist(link.connection, script.renames()));
        }
        if (control.lists(table)) {
            link.run(doing, () -> registrar.revise(rework.destination(), rework.edits(), script.renames()));
        }
        if (rework.created()) {
            link.run(doing, () -> tables.redefine(link.connection, copy(rework), rework.definition(), keepRows));
        }
    }

    @Override
    public void clear(Destination destination) {
        control.sync.markOrigin(link);
        link.run(
                "empty " + destination.name(),
                () -> tables.writer(link.connection).deleteAll(List.of(destination.table())));
    }

    @Override
    public void drop(Rework rework) {
        long formerColumns = rework.edits().stream()
                .filter(edit -> edit instanceof Edit.DropColumn || edit instanceof Edit.RenameColumn)
                .count();
        if (copy(rework).others().size() > formerColumns) {
            throw ReplicationException.stop(new Problem(
                    rework.destination().table().name(), "its copy has columns of its own", "alter it by hand"));
        }
        execute(
                "drop " + rework.destination().name(),
                "DROP TABLE " + copy(rework).name());
    }

    @Override
    public void commit(TableName former, TableName table, TableProgress state) {
        control.store(link, term, "store a schema change", () -> {
            if (!former.equals(table)) {
                control.tables.rename(link.connection, former, table);
            }
            control.tables.save(link.connection, table, state);
        });
    }

    @Override
    public void close() {
        OpenConnections.rollBackAndClose(link.connection);
    }

    private AlterScript script(Rework rework, boolean keepsRows) {
        return new AlterScript(
                tables.grammar(),
                copy(rework),
                rework,
                tables.declare(rework.destination().mapping(), rework.definition()),
                keepsRows);
    }

    private Copy copy(Rework rework) {
        return tables.copy(rework.destination().table());
    }

    /** A statement may change rows, and the one before it may have committed. */
    private void execute(String doing, String statement) {
        control.sync.markOrigin(link);
        link.run(doing, () -> Sql.execute(link.connection, statement));
    }
}

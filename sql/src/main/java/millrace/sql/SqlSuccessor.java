package millrace.sql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Table;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Remainder;
import millrace.api.target.Destination;
import millrace.api.target.Progress;
import millrace.api.target.Successor;
import millrace.api.target.TableProgress;
import millrace.sql.match.Blueprint;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;

/** Readies copies to take over, with a transaction for each step so that no lock is held for long. */
final class SqlSuccessor implements Successor {
    private final Link link;
    private final ControlTables control;
    private final Dialect.Tables tables;

    SqlSuccessor(Link link, ControlTables control) {
        this.link = link;
        this.control = control;
        this.tables = link.dialect.tables();
    }

    @Override
    public List<String> complete(
            List<Destination> destinations, Map<Table, Definition> definitions, Remainder remainder, boolean last) {
        List<String> notes = new ArrayList<>();
        for (Destination destination : destinations) {
            Definition definition = definitions.get(destination.table());
            if (definition != null) {
                link.transact("complete " + destination.name(), () -> {
                    notes.addAll(tables.index(link.connection, destination.mapping(), definition));
                    return notes.addAll(tables.succession()
                            .complete(link.connection, tables.copy(destination.table()), definition, remainder));
                });
            }
        }
        List<Copy> copies = destinations.stream()
                .filter(destination -> destination.table().kind().isCopy())
                .map(destination -> tables.copy(destination.table()))
                .toList();
        List<Succession.Tie> wanted = wantedKeys(remainder, last, notes);
        List<Succession.HeldKey> held = dropOutdatedKeys(copies, wanted, notes);
        // Making a column number its rows may rebuild its table, which a foreign key would forbid.
        tables.succession()
                .otherCounters(link.connection, remainder, namesOf(copies.stream()))
                .forEach((doing, step) -> attempt(doing, step, notes));
        remainder.counters().stream()
                .collect(groupingBy(
                        counter -> requireNonNullElse(counter.sequence(), counter), LinkedHashMap::new, toList()))
                .values()
                .forEach(shared -> setCounters(shared, notes));
        for (Succession.Tie key : wanted) {
            if (held.stream().noneMatch(key::isLike)) {
                attempt(
                        "add the foreign key " + key.source().name() + " of "
                                + key.source().child(),
                        () -> tables.succession().addForeignKey(link.connection, key),
                        notes);
            }
        }
        storeIncarnations(destinations);
        return notes;
    }

    /** A cascade that acted on replicated changes would remove rows that the source keeps, once its key or a filter has changed. */
    private List<Succession.Tie> wantedKeys(Remainder remainder, boolean last, List<String> notes) {
        boolean defers = !last
                && link.transact(
                        "read the session's settings", () -> tables.succession().enforcesForeignKeys(link.connection));
        List<Succession.Tie> wanted = new ArrayList<>();
        for (Remainder.ForeignKey key : remainder.foreignKeys()) {
            if (defers && key.cascades()) {
                notes.add("Left for `millrace cutover`: the foreign key " + key.name() + " of " + key.child()
                        + ", whose action would fire on replicated changes under this role");
            } else {
                wanted.add(new Succession.Tie(key, tables.copy(key.child()), tables.copy(key.parent())));
            }
        }
        return wanted;
    }

    /** Returns those that stay. */
    private List<Succession.HeldKey> dropOutdatedKeys(
            List<Copy> copies, List<Succession.Tie> wanted, List<String> notes) {
        Succession succession = tables.succession();
        Set<TableName> names = namesOf(copies.stream());
        List<Succession.HeldKey> staying = new ArrayList<>();
        for (Succession.HeldKey held :
                link.transact("read the foreign keys", () -> succession.foreignKeys(link.connection, copies))) {
            boolean current = wanted.stream()
                    .anyMatch(key ->
                            key.isLike(held) && succession.termsOf(key.source()).equals(held.terms()));
            String removal = held.removal();
            if (!current && removal != null) {
                attempt(
                        "drop the outdated foreign key " + held.name() + " of "
                                + held.child().destination().name(),
                        () -> Sql.execute(link.connection, removal),
                        notes);
                continue;
            }
            staying.add(held);
            if (!current && names.contains(held.parent())) {
                notes.add(Succession.kept("foreign key " + held.name(), held.child()));
            }
        }
        return staying;
    }

    /** These take their numbers from one counter at the source. */
    private void setCounters(List<Remainder.Counter> shared, List<String> notes) {
        Set<TableName> sharers = namesOf(shared.stream().map(counter -> tables.copy(counter.table())));
        Set<String> used = new TreeSet<>();
        for (Remainder.Counter counter : shared) {
            Copy copy = tables.copy(counter.table());
            for (Written column : copy.at(List.of(counter.column()))) {
                String name = copy.destination().name() + "." + column.column().name();
                Sql.Action step = () -> {
                    Succession.Numbering set =
                            tables.succession().setCounter(link.connection, copy, column, counter, sharers);
                    used.add(set.counter());
                    if (set.step() != counter.step()) {
                        notes.add("Left out: the step of " + name + ", which counts by " + set.step() + " and not by "
                                + counter.step());
                    }
                };
                attempt("have " + name + " number new rows from " + counter.next(), step, notes);
            }
        }
        if (used.size() > 1) {
            notes.add("Left out: the sharing of the sequence " + shared.get(0).sequence() + ". "
                    + String.join(" and ", used) + " each count on their own, and will give the same numbers");
        }
    }

    /** On some engines an altered table is another incarnation, and an empty one would be taken for a lost copy. */
    private void storeIncarnations(List<Destination> before) {
        Map<TableName, String> former =
                before.stream().collect(toMap(copy -> copy.table().name(), Destination::incarnation));
        List<Destination> altered = link
                .transact(
                        "read the catalog",
                        () -> tables.inspect(
                                link.connection,
                                before.stream().map(Destination::mapping).toList()))
                .destinations()
                .stream()
                .filter(copy -> copy.exists()
                        && !copy.incarnation().equals(former.get(copy.table().name())))
                .toList();
        if (altered.isEmpty()) {
            return;
        }
        link.durably("store the replication's state", () -> {
            Progress progress = control.read(link.connection);
            for (Destination copy : altered) {
                TableProgress state = progress == null
                        ? null
                        : progress.tables().get(copy.table().name());
                if (state != null) {
                    control.tables.save(link.connection, copy.table().name(), state.at(copy));
                }
            }
        });
    }

    private static Set<TableName> namesOf(Stream<Copy> copies) {
        return copies.map(copy -> copy.held().name()).collect(toSet());
    }

    @Override
    public void recordVerified(boolean equal) {
        link.transact("store the replication's state", () -> {
            link.dialect.control().intendToWrite(link.connection);
            control.recordVerified(link.connection, equal);
            return true;
        });
    }

    @Override
    public void close() {
        OpenConnections.rollBackAndClose(link.connection);
    }

    private void attempt(String doing, Sql.Action step, List<String> notes) {
        try {
            link.transact(doing, () -> {
                step.run();
                link.dialect.control().makeDurable(link.connection);
                return true;
            });
        } catch (ReplicationException e) {
            notes.add(Blueprint.leftOut(e));
            link.run(doing, link.connection::rollback);
        }
    }
}

package millrace.sql.plain;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Census;
import millrace.api.data.Table;
import millrace.api.data.TableKind;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.target.Destination;
import millrace.api.target.Inspection;
import millrace.api.target.Mapping;
import millrace.sql.BatchWriter;
import millrace.sql.CopyReader;
import millrace.sql.Dialect;
import millrace.sql.KeyCensus;
import millrace.sql.Sql;
import millrace.sql.Succession;
import millrace.sql.alter.Grammar;
import millrace.sql.match.Blueprint;
import millrace.sql.match.Copy;
import millrace.sql.match.HeldColumn;
import millrace.sql.match.HeldTable;
import millrace.sql.match.Match;
import millrace.sql.match.NameCheck;
import millrace.sql.match.Naming;
import millrace.sql.match.Written;
import org.jspecify.annotations.Nullable;

/** The user's tables at a target of any {@link Flavor}. */
public final class PlainTables implements Dialect.Tables {
    private final Flavor flavor;
    private final BiFunction<SQLException, String, ReplicationException> translate;
    private final Map<TableName, Copy> inspected = new ConcurrentHashMap<>();

    public PlainTables(Flavor flavor, BiFunction<SQLException, String, ReplicationException> translate) {
        this.flavor = flavor;
        this.translate = translate;
    }

    @Override
    public Inspection inspect(Connection connection, List<Mapping> mappings) throws SQLException {
        Naming naming = flavor.naming();
        Map<TableName, TableName> planned = new HashMap<>();
        mappings.forEach(mapping -> planned.put(naming.fold(naming.place(mapping)), naming.place(mapping)));
        Map<TableName, HeldTable> held = new HashMap<>();
        for (HeldTable table : flavor.read(connection, name -> planned.containsKey(naming.fold(name)))) {
            // Of two that differ in their letters' case alone, the one that is spelled as planned.
            held.merge(
                    naming.fold(table.name()),
                    table,
                    (one, other) -> planned.containsValue(other.name()) ? other : one);
        }
        Predicate<TableName> mayBeHidden = flavor.mayBeHidden(
                connection,
                planned.values().stream()
                        .filter(name -> !held.containsKey(naming.fold(name)))
                        .toList());
        List<Problem> problems = new ArrayList<>(NameCheck.of(mappings, naming));
        List<Destination> destinations = new ArrayList<>();
        for (Mapping mapping : mappings) {
            HeldTable table = held.get(naming.fold(naming.place(mapping)));
            if (table == null) {
                inspected.remove(mapping.table().name());
                if (mayBeHidden.test(naming.place(mapping))) {
                    problems.add(new Problem(
                            mapping.table().name(),
                            "the target's user may not read " + naming.place(mapping) + ", or see whether it exists",
                            "grant the user its rights on that table, and run again"));
                }
                problems.addAll(Match.tooWide(mapping, flavor.mostColumns()));
                problems.addAll(Match.unlikeCascades(mapping, flavor::collationFor));
                destinations.add(Match.unmatched(mapping, naming.place(mapping), ""));
            } else {
                Copy copy = new Match(mapping, table, naming, problems)
                        .copy(
                                index -> flavor.declare(mapping.table()).get(index),
                                mapping.table().kind() instanceof TableKind.History
                                        ? flavor::adaptToHistory
                                        : flavor::adapt,
                                parent -> planned.getOrDefault(naming.fold(parent), parent));
                inspected.put(mapping.table().name(), copy);
                destinations.add(copy.destination());
            }
        }
        return new Inspection(destinations, problems);
    }

    @Override
    public @Nullable Copy find(Table table) {
        return inspected.get(table.name());
    }

    @Override
    public Grammar grammar() {
        return flavor;
    }

    @Override
    public CopyReader reader(Connection connection, Copy copy) {
        return flavor.reader(connection, copy);
    }

    @Override
    public int delete(Connection connection, Copy copy, List<Object> key) throws SQLException {
        List<Written> columns = copy.identity();
        StringJoiner found = new StringJoiner(" AND ", "DELETE FROM " + copy.name() + " WHERE ", "");
        @Nullable Object[] parameters = new Object[key.size()];
        for (int place = 0; place < parameters.length; place++) {
            HeldColumn column = copy.asHeld(columns.get(place));
            found.add(columns.get(place).name() + " = " + column.parameter());
            parameters[place] = column.holder().hold(key.get(place));
        }
        try (PreparedStatement statement = connection.prepareStatement(found.toString())) {
            flavor.bind(statement, parameters);
            return statement.executeUpdate();
        }
    }

    @Override
    public Succession succession() {
        return flavor.succession();
    }

    @Override
    public List<String> otherWriters(Connection connection, Copy copy) {
        return List.of();
    }

    @Override
    public Optional<Census> census(Connection connection, Copy copy) {
        return KeyCensus.attempt(
                connection,
                copy.name(),
                copy.at(copy.destination().key()).stream().map(Written::name).toList());
    }

    @Override
    public boolean holdsRows(Connection connection, Copy copy) throws SQLException {
        return !Sql.first(connection, 1, "SELECT 1 FROM " + copy.name(), row -> true)
                .isEmpty();
    }

    @Override
    public List<String> create(Connection connection, Mapping mapping, Definition definition) throws SQLException {
        flavor.create(connection, new Blueprint(mapping, flavor.naming()), flavor.declare(mapping.table()));
        return List.of();
    }

    @Override
    public List<String> index(Connection connection, Mapping mapping, Definition definition) throws SQLException {
        List<String> notes = new ArrayList<>();
        List<Definition.Index> wanted = new ArrayList<>(definition.indexes());
        if (!copy(mapping.table()).keyIsIndexed() && !mapping.key().isEmpty()) {
            wanted.add(new Definition.Index("key", mapping.key(), false));
        }
        Copy copy = copy(mapping.table());
        Set<List<String>> present = new HashSet<>();
        copy.held().indexes().forEach(index -> present.add(index.columns()));
        for (Definition.Index index : wanted) {
            List<Written> columns = copy.at(index.columns());
            Optional<String> statement = flavor.index(new Blueprint(mapping, flavor.naming()), index, columns);
            try {
                if (statement.isPresent()
                        && present.add(columns.stream()
                                .map(column -> column.column().name())
                                .toList())) {
                    Sql.execute(connection, statement.get());
                }
            } catch (SQLException e) {
                notes.add(Blueprint.leftOut(
                        translate.apply(e, "create the index " + index.name() + " of " + mapping.table())));
            }
        }
        return notes;
    }

    @Override
    public BatchWriter writer(Connection connection) {
        return new PlainWriter(connection, flavor, this::copy);
    }
}

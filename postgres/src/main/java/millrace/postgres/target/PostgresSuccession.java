package millrace.postgres.target;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.source.Remainder;
import millrace.api.target.Mapping;
import millrace.postgres.define.Ddl;
import millrace.postgres.define.ForeignKey;
import millrace.postgres.define.PostgresDefinition;
import millrace.postgres.define.Remainders;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.sql.Sql;
import millrace.sql.Succession;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;

/** Gives PostgreSQL's copies their foreign keys, sequences and other rules. */
record PostgresSuccession(Server server) implements Succession {
    /** Begins the comment on each constraint that Millrace adds. A check's goes on with the source's words, which a server may respell. */
    private static final String MARK = "Added by millrace cutover";

    private static final String CHECKS = """
            SELECT conname, pg_get_constraintdef(oid), coalesce(obj_description(oid, 'pg_constraint'), '') FROM pg_constraint
            WHERE contype = 'c' AND conislocal AND conrelid = ?::regclass ORDER BY conname
            """;

    @Override
    public List<HeldKey> foreignKeys(Connection connection, List<Copy> copies) throws SQLException {
        Map<Long, Copy> byOid = new HashMap<>();
        for (Copy copy : copies) {
            byOid.put(Sql.one(connection, "SELECT ?::regclass::oid", row -> row.getLong(1), copy.name()), copy);
        }
        List<HeldKey> held = new ArrayList<>();
        for (ForeignKey key : ForeignKey.read(connection, byOid.keySet())) {
            Copy child = requireNonNull(byOid.get(key.child()));
            held.add(new HeldKey(
                    key.name(),
                    child,
                    key.columns(),
                    key.parentName(),
                    key.parentColumns(),
                    key.actions() + " " + key.timing(),
                    MARK.equals(key.comment()) ? removal(child, key.name()) : null));
        }
        return held;
    }

    @Override
    public String termsOf(Remainder.ForeignKey key) {
        return key.actions() + " " + key.timing();
    }

    @Override
    public boolean enforcesForeignKeys(Connection connection) throws SQLException {
        return Dependents.areEnforced(connection);
    }

    @Override
    public void addForeignKey(Connection connection, Tie key) throws SQLException {
        Sql.execute(
                connection,
                addition(
                        key.child(),
                        key.source().name(),
                        key.clause() + " " + key.source().timing(),
                        MARK));
    }

    private static String addition(Copy copy, String name, String definition, String comment) {
        return "ALTER TABLE " + copy.name() + " ADD CONSTRAINT " + Quote.name(name) + " " + definition
                + "; COMMENT ON CONSTRAINT " + Quote.name(name) + " ON " + copy.name() + " IS "
                + Quote.literal(comment);
    }

    private static String removal(Copy copy, String name) {
        return "ALTER TABLE " + copy.name() + " DROP CONSTRAINT " + Quote.name(name);
    }

    @Override
    public Numbering setCounter(
            Connection connection, Copy copy, Written column, Remainder.Counter counter, Set<TableName> sharers)
            throws SQLException {
        return new Sequences(connection).number(copy, column, counter, sharers);
    }

    @Override
    public List<String> complete(Connection connection, Copy copy, Definition definition, Remainder remainder)
            throws SQLException {
        if (!(definition.own() instanceof PostgresDefinition own && remainder.own() instanceof Remainders.Own rest)) {
            return List.of();
        }
        Mapping mapping = copy.destination().mapping();
        TableName table = mapping.table().origin().name();
        List<String> notes = new ArrayList<>();
        if (mapping.reshapes()) {
            String why = ", whose copy has other names or types";
            notes.add(
                    "Left out: the defaults, the check constraints, and NOT NULL on all but keys, integers and booleans, of "
                            + mapping.table() + why);
            if (mapping.table().kind().isCopy()) {
                rest.indexes()
                        .getOrDefault(table, List.of())
                        .forEach(index -> notes.add("Left out: the " + index + why));
            }
            return notes;
        }
        List<Ddl> objects = new ArrayList<>(own.table());
        objects.addAll(checks(connection, copy, rest.checks().getOrDefault(table, Map.of()), notes));
        objects.addAll(rest.rules().getOrDefault(table, List.of()));
        notes.addAll(Ddl.createAll(server, connection, objects));
        return notes;
    }

    /** What gives the copy these check constraints, and takes away any other that Millrace gave it. */
    private static List<Ddl> checks(Connection connection, Copy copy, Map<String, String> wanted, List<String> notes)
            throws SQLException {
        List<Ddl> steps = new ArrayList<>();
        String of = " of " + copy.destination().name();
        Sql.each(
                connection,
                CHECKS,
                row -> {
                    String name = row.getString(1);
                    String comment = row.getString(3);
                    if (comment.startsWith(MARK)) {
                        if (!comment.equals(MARK + ": " + wanted.get(name))) {
                            steps.add(new Ddl(
                                    "the lack of the outdated constraint " + name + of,
                                    "false",
                                    removal(copy, name),
                                    false,
                                    null));
                        }
                    } else if (!row.getString(2).equals(wanted.get(name))) {
                        notes.add(Succession.kept("check constraint " + name, copy));
                    }
                },
                copy.name());
        wanted.forEach((name, check) -> steps.add(new Ddl(
                "the constraint " + name + of,
                "EXISTS (SELECT FROM pg_constraint WHERE conrelid = " + Quote.literal(copy.name())
                        + "::regclass AND conname = " + Quote.literal(name) + ")",
                addition(copy, name, check, MARK + ": " + check),
                false,
                null)));
        return steps;
    }

    @Override
    public Map<String, Sql.Action> otherCounters(Connection connection, Remainder remainder, Set<TableName> copies) {
        Map<String, Sql.Action> steps = new LinkedHashMap<>();
        if (remainder.own() instanceof Remainders.Own own) {
            for (Remainders.Sequence sequence : own.sequences()) {
                String definition = sequence.definition();
                if (definition != null) {
                    steps.put(
                            "set the sequence " + sequence.name(),
                            () -> new Sequences(connection).set(sequence, definition, copies));
                }
            }
        }
        return steps;
    }
}

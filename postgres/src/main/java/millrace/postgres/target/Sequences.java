package millrace.postgres.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import millrace.api.data.TableName;
import millrace.api.source.Remainder;
import millrace.postgres.catalog.ColumnSequences;
import millrace.postgres.define.Remainders;
import millrace.postgres.session.Quote;
import millrace.sql.Sql;
import millrace.sql.Succession;
import millrace.sql.match.Copy;
import millrace.sql.match.Written;

/** Sets the target's sequences. A name does not say whose one is, so only one that serves nothing but copies ever goes backwards. */
record Sequences(Connection connection) {
    private static final String OF_COLUMN = "SELECT seqrelid::regclass::text FROM " + ColumnSequences.JOINED
            + " WHERE attrelid = ?::regclass AND attname = ?";

    /** Its lookups are held to their indexes, as those of {@link ColumnSequences} are. */
    private static final String USERS = """
            SELECT DISTINCT nspname, relname FROM unnest(
              (SELECT array_agg(refobjid) FILTER (WHERE refclassid = 'pg_class'::regclass AND deptype IN ('a', 'i')) FROM pg_depend
               WHERE classid = 'pg_class'::regclass AND objid = to_regclass(?))
              || ARRAY(SELECT (SELECT adrelid FROM pg_attrdef WHERE oid = objid AND classid = 'pg_attrdef'::regclass) FROM pg_depend
                       WHERE refclassid = 'pg_class'::regclass AND refobjid = to_regclass(?))
            ) users (id),
              LATERAL (SELECT relname, relnamespace FROM pg_class WHERE oid = coalesce(pg_partition_root(id)::oid, id) OFFSET 0) c
              JOIN pg_namespace n ON n.oid = relnamespace
            """;

    /** Makes the one of its name like the source's. */
    void set(Remainders.Sequence wanted, String definition, Set<TableName> copies) throws SQLException {
        String name = wanted.name();
        List<TableName> users = usersOf(name);
        if (!users.isEmpty() && users.stream().noneMatch(copies::contains)) {
            throw new SQLException("the target's sequence of that name serves " + users.get(0) + ", which is no copy");
        }
        boolean onlyCopies = copies.containsAll(users);
        if ((users.isEmpty() || !onlyCopies) && exists(name) && isPast(name, wanted.last(), wanted.called())) {
            throw new SQLException(
                    "the target's is further on, and may be in use there. If it is not, set it with setval");
        }
        if (onlyCopies) {
            Sql.execute(connection, definition);
        }
        setValue(name, wanted.last(), wanted.called());
    }

    /** See {@link Succession#setCounter}. */
    Succession.Numbering number(Copy copy, Written column, Remainder.Counter counter, Set<TableName> sharers)
            throws SQLException {
        List<String> present = Sql.list(
                connection,
                OF_COLUMN,
                row -> row.getString(1),
                copy.name(),
                column.column().name());
        String name = present.isEmpty() ? attach(copy, column, counter, sharers) : present.get(0);
        if (sharers.containsAll(usersOf(name)) || !isPast(name, counter.next(), false)) {
            setValue(name, counter.next(), false);
        }
        return Sql.one(
                connection,
                "SELECT seqrelid::regclass::text, seqincrement FROM pg_sequence WHERE seqrelid = ?::regclass",
                row -> new Succession.Numbering(row.getString(1), row.getLong(2)),
                name);
    }

    /** Gives the column the sequence that it has at the source, unless the target has another use for that. */
    private String attach(Copy copy, Written column, Remainder.Counter counter, Set<TableName> sharers)
            throws SQLException {
        String name = counter.sequence();
        if (name == null
                || !exists(name)
                || !sharers.containsAll(usersOf(name))
                || isPast(name, counter.next(), false)) {
            name = create(copy, column, counter.step());
        }
        Sql.execute(
                connection,
                "ALTER TABLE " + copy.name() + " ALTER " + column.name() + " SET DEFAULT nextval(" + Quote.literal(name)
                        + ")");
        return name;
    }

    private String create(Copy copy, Written column, long step) throws SQLException {
        TableName table = copy.held().name();
        String wanted = table.name() + "_" + column.column().name();
        String name = Quote.name(new TableName(table.schema(), wanted + "_seq"));
        if (wanted.getBytes(UTF_8).length >= 60 || exists(name)) {
            name = Quote.name(new TableName(table.schema(), "seq_" + UUID.nameUUIDFromBytes(wanted.getBytes(UTF_8))));
        }
        Sql.execute(
                connection,
                "CREATE SEQUENCE IF NOT EXISTS " + name + " INCREMENT " + step + " OWNED BY " + copy.name() + "."
                        + column.name());
        return name;
    }

    private boolean exists(String name) throws SQLException {
        return Sql.holds(connection, "SELECT to_regclass(?) IS NOT NULL", name);
    }

    /** The tables that own it, or name it in a default. */
    private List<TableName> usersOf(String name) throws SQLException {
        return Sql.list(connection, USERS, row -> new TableName(row.getString(1), row.getString(2)), name, name);
    }

    /** Whether that state would take it backwards. */
    private boolean isPast(String name, long last, boolean called) throws SQLException {
        return Sql.holds(
                connection,
                "SELECT (sign(seqincrement::numeric) * (last_value::numeric - ?), is_called) > (0, ?) FROM " + name
                        + ", pg_sequence WHERE seqrelid = ?::regclass",
                last,
                called,
                name);
    }

    private void setValue(String name, long last, boolean called) throws SQLException {
        Sql.list(connection, "SELECT setval(?::regclass, ?, ?)", row -> true, name, last, called);
    }
}

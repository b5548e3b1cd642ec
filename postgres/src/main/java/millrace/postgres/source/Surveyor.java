package millrace.postgres.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.connector.Needs;
import millrace.api.connector.Problem;
import millrace.api.data.Column;
import millrace.api.data.Table;
import millrace.api.source.Survey;
import millrace.api.source.TableFilter;
import millrace.postgres.catalog.Attribute;
import millrace.postgres.catalog.Catalog;
import millrace.postgres.catalog.Layout;
import millrace.postgres.catalog.Publishing;
import millrace.postgres.catalog.Relation;
import millrace.postgres.catalog.UniqueIndex;
import millrace.postgres.catalog.Visibility;
import millrace.postgres.schema.Shape;
import millrace.postgres.session.Quote;
import millrace.postgres.session.Server;
import millrace.postgres.session.SharedConnection;
import millrace.postgres.values.PostgresType;
import millrace.postgres.values.TypeTable;
import millrace.sql.Sql;
import millrace.sql.match.Naming;

/** Turns the catalog into tables, and finds what would keep each from being captured or loaded. */
final class Surveyor {

    private static final String GENERATIONS = """
            WITH RECURSIVE heirs (oid, generation) AS (
              SELECT inhrelid, 1 FROM pg_inherits JOIN pg_class p ON p.oid = inhparent WHERE relkind = 'r'
              UNION SELECT inhrelid, generation + 1 FROM heirs JOIN pg_inherits ON inhparent = oid)
            SELECT oid, generation FROM heirs
            """;

    private final Server server;
    private final SharedConnection fixer;
    private final Catalog catalog;
    private final Publishing publishing;
    private final String role;
    private final boolean captures;
    private final boolean binary;
    private final boolean oddMoney;
    private final Visibility seen;
    private final Map<Long, Integer> generations = new HashMap<>();
    private final List<Problem> captureProblems = new ArrayList<>();
    private final List<Problem> loadProblems = new ArrayList<>();

    Surveyor(
            Server server,
            SharedConnection fixer,
            Connection connection,
            String publication,
            TableFilter wanted,
            Needs needs)
            throws SQLException {
        this.captures = needs.log();
        this.server = server;
        this.fixer = fixer;
        this.catalog = new Catalog(
                connection,
                publication,
                relation -> relation.isTable()
                        && relation.parent() == 0
                        && !relation.ofExtension()
                        && (Naming.isOwn(relation.name())
                                ? wanted.wantsOwn(relation.name())
                                : wanted.wants(
                                        relation.name(),
                                        relation.name().schema().equals(server.defaultSchema()))));
        this.publishing = Publishing.of(connection, publication);
        this.role = Quote.name(connection.getMetaData().getUserName());
        this.oddMoney = !needs.sameEngine() && hasOddMoney(connection);
        this.binary = needs.sameEngine()
                && catalog.chosen().stream()
                        .flatMap(table -> catalog.attributes(table).stream())
                        .map(Attribute::type)
                        .distinct()
                        .allMatch(type -> catalog.types().survivesBinary(type)
                                && (!needs.values()
                                        || TypeTable.hasValues(catalog.types().base(type))));
        this.seen = Visibility.of(connection);
        Sql.each(connection, GENERATIONS, row -> generations.merge(row.getLong(1), row.getInt(2), Math::max));
    }

    /** Money is stored as a count of its currency's smallest unit, and read here as cents. */
    private static boolean hasOddMoney(Connection connection) throws SQLException {
        Sql.execute(connection, "SET LOCAL lc_monetary TO DEFAULT");
        boolean odd = Sql.holds(connection, "SELECT scale(0::money::numeric) <> 2");
        Sql.execute(connection, "SET LOCAL lc_monetary = 'C'");
        return odd;
    }

    Survey survey(Map<Table, Layout> layouts) {
        List<Table> tables = new ArrayList<>();
        // Copies are altered in this order, and an inherited column can be altered only through its parent.
        for (Relation root : catalog.chosen().stream()
                .sorted(Comparator.comparing(table -> generations.getOrDefault(table.oid(), 0)))
                .toList()) {
            Table table = table(root);
            Map<Long, List<Attribute>> slots =
                    catalog.tree(root).stream().collect(Collectors.toMap(Relation::oid, catalog::slots));
            layouts.put(table, new Layout(root, catalog.leaves(root), binary, slots, seen));
            tables.add(table);
        }
        return new Survey(server.defaultSchema(), tables, captureProblems, loadProblems);
    }

    private Table table(Relation root) {
        List<Attribute> attributes = catalog.attributes(root);
        List<Relation> leaves = catalog.leaves(root);
        List<Set<String>> possibleKeys = possibleKeys(root);
        Set<String> key = possibleKeys.stream()
                .filter(columns -> !captures || leaves.stream().allMatch(leaf -> identifiesBy(leaf, columns)))
                .findFirst()
                .orElse(Set.of());
        int problemsBefore = captureProblems.size() + loadProblems.size();
        for (Relation leaf : leaves) {
            checkCapture(root, leaf);
            checkLoad(root, leaf);
            if (captures
                    && key.isEmpty()
                    && leaf.replicaIdentity() != 'f'
                    && (possibleKeys.isEmpty() || !identifiesBy(leaf, possibleKeys.get(0)))) {
                askForIdentity(root, leaf, possibleKeys);
            }
        }
        List<Column> columns = new ArrayList<>();

        for (Attribute attribute : attributes) {

            if (oddMoney
                    && catalog.types().closure(attribute.type()).stream()
                            .anyMatch(type -> type.catalogName().equals("money"))) {
                captureProblems.add(new Problem(
                        root.name(),
                        "its column " + attribute.name()
                                + " is money in a currency that has no cents or more, which another engine would get at the wrong scale",
                        "make it numeric, or leave the table out with `skip: true`"));
            }

            columns.add(new Column(
                    attribute.name(),
                    PostgresType.inLog(
                            attribute,
                            catalog.types(),
                            binary,
                            isLogged(attribute),
                            catalog.locales().reliedOnBy(attribute)),
                    !attribute.notNull(),
                    attribute.isGenerated()));
        }
        int problems = captureProblems.size() + loadProblems.size() - problemsBefore;
        return new Table(
                root.name(),
                root.name().schema().equals(server.defaultSchema()),
                columns,
                key.stream()
                        .map(attributes.stream().map(Attribute::name).toList()::indexOf)
                        .toList(),
                !captures || leaves.stream().allMatch(leaf -> leaf.replicaIdentity() == 'f'),
                Shape.of(catalog, root, key, publishing, problems).toString(),
                List.of());
    }

    /** The sets of columns that are unique after every change, never NULL, and in the log. */
    private List<Set<String>> possibleKeys(Relation relation) {
        return keyIndexes(relation).stream().map(UniqueIndex::columns).toList();
    }

    private List<UniqueIndex> keyIndexes(Relation relation) {
        Set<String> usable = catalog.attributes(relation).stream()
                .filter(attribute -> attribute.notNull() && isLogged(attribute))
                .map(Attribute::name)
                .collect(Collectors.toSet());
        return catalog.indexes(relation).stream()
                .filter(index -> index.plain() && usable.containsAll(index.columns()))
                .toList();
    }

    private boolean identifiesBy(Relation leaf, Set<String> key) {
        char identity = leaf.replicaIdentity();
        return identity == 'f'
                || keyIndexes(leaf).stream()
                        .anyMatch(index ->
                                (identity == 'd' ? index.primary() : identity == 'i' && index.replicaIdentity())
                                        && index.columns().containsAll(key));
    }

    private boolean isLogged(Attribute attribute) {
        return !captures || !attribute.isGenerated() || (attribute.generated() == 's' && server.logsStoredColumns());
    }

    private void askForIdentity(Relation root, Relation leaf, List<Set<String>> possibleKeys) {
        String identity = keyIndexes(leaf).stream()
                .filter(index -> !possibleKeys.isEmpty() && index.columns().equals(possibleKeys.get(0)))
                .map(index -> index.primary() ? "DEFAULT" : "USING INDEX " + Quote.name(index.name()))
                .findFirst()
                .orElse("FULL");
        String statement = "ALTER TABLE " + Quote.name(leaf.name()) + " REPLICA IDENTITY " + identity;
        captureProblems.add(new Problem(
                root.name(),
                subject(root, leaf)
                        + " has no usable key, so the log cannot say which row an update or a delete touched",
                statement + "; which `millrace check --fix` runs for you",
                () -> fixer.execute("alter " + leaf.name(), statement)));
    }

    private void checkCapture(Relation root, Relation leaf) {
        String name = Quote.name(leaf.name());
        String orSkip = "; or leave the table out with `skip: true`";
        if (!leaf.isTable()) {
            captureProblems.add(new Problem(
                    root.name(), subject(root, leaf) + " is a foreign table, which has no log", "detach it" + orSkip));
        } else if (captures && !leaf.logged()) {
            captureProblems.add(new Problem(
                    root.name(), subject(root, leaf) + " is unlogged", "ALTER TABLE " + name + " SET LOGGED" + orSkip));
        } else if (captures && !leaf.owned() && leaf.membership() == 0) {
            captureProblems.add(new Problem(
                    root.name(),
                    "only its owner may publish " + leaf.name(),
                    "connect as the owner, or GRANT the owning role TO " + role + orSkip));
        }
        if (captures
                && leaf.replicaIdentity() == 'f'
                && catalog.attributes(leaf).stream().anyMatch(column -> column.generated() == 'v')) {
            captureProblems.add(new Problem(
                    root.name(),
                    subject(root, leaf) + " has a virtual column and REPLICA IDENTITY FULL, and PostgreSQL refuses"
                            + " updates to such a table once it is published",
                    "give it a primary key, and ALTER TABLE " + name + " REPLICA IDENTITY DEFAULT" + orSkip));
        }
    }

    private void checkLoad(Relation root, Relation leaf) {
        if (!leaf.readable()) {
            loadProblems.add(new Problem(
                    root.name(),
                    "the source's role may not read " + leaf.name(),
                    "GRANT USAGE ON SCHEMA " + Quote.name(leaf.name().schema()) + " TO " + role + "; GRANT SELECT ON "
                            + Quote.name(leaf.name()) + " TO " + role));
        } else if (leaf.hidesRows()) {
            loadProblems.add(new Problem(
                    root.name(),
                    "row security could hide rows of " + leaf.name() + " from the load",
                    "ALTER ROLE " + role + " BYPASSRLS"));
        }
    }

    private static String subject(Relation root, Relation leaf) {
        return leaf.equals(root) ? "it" : "its partition " + leaf.name();
    }
}

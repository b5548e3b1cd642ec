package millrace.postgres.define;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import millrace.api.data.ColumnType;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.target.Mapping;
import millrace.postgres.session.Quote;
import millrace.postgres.values.PostgresType;
import millrace.postgres.values.TypeTable;
import millrace.sql.match.Blueprint;
import millrace.sql.match.Naming;

/** Defines a copy that cannot be made by the source's own statements: one of another engine's table, or with other names or types. */
public final class PlainDefinition {
    private PlainDefinition() {}

    public static PostgresDefinition of(Mapping mapping, Definition definition, Naming naming) {
        if (definition.own() instanceof PostgresDefinition own && !mapping.reshapes()) {
            return own;
        }
        Blueprint blueprint = new Blueprint(mapping, naming);
        String name = blueprint.name();
        String schema = naming.place(mapping).schema();
        List<String> types = mapping.table().columns().stream()
                .map(column -> declare(column.type()))
                .toList();
        List<Ddl> table = List.of(
                new Ddl(
                        "the schema " + schema,
                        "to_regnamespace(" + Quote.literal(Quote.name(schema)) + ") IS NOT NULL",
                        "CREATE SCHEMA " + Quote.name(schema),
                        true,
                        null),
                new Ddl("the table " + name, exists(name), blueprint.createTable(types, false), true, null));
        List<Ddl> indexes = new ArrayList<>();
        if (!mapping.table().key().isEmpty()) {
            indexes.add(new Ddl(
                    "the key of " + name,
                    "EXISTS (SELECT FROM pg_index WHERE indisprimary AND indrelid = " + Quote.literal(name)
                            + "::regclass)",
                    "ALTER TABLE " + name + " ADD " + blueprint.primaryKey(),
                    true,
                    null));
        }
        for (Definition.Index index : definition.indexes()) {
            indexes.add(new Ddl(
                    "the index " + index.name() + " of " + name,
                    exists(Quote.name(new TableName(schema, blueprint.nameOf(index)))),
                    blueprint.createIndex(index, index.unique(), blueprint.columns(index.columns())),
                    false,
                    null));
        }
        return new PostgresDefinition(
                definition.own() instanceof PostgresDefinition own ? own.types() : List.of(),
                table,
                indexes,
                Map.of(),
                Map.of());
    }

    public static String declare(ColumnType type) {
        return type instanceof PostgresType own
                ? own.baseDeclaration()
                : PostgresType.standardOf(type).orElseGet(() -> TypeTable.declare(type.portable()));
    }

    private static String exists(String relation) {
        return "to_regclass(" + Quote.literal(relation) + ") IS NOT NULL";
    }
}

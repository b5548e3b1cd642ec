package millrace.kafka.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import millrace.api.connector.Address;
import millrace.api.data.TableName;
import millrace.api.target.Mapping;
import org.jspecify.annotations.Nullable;

/**
 * Where changes were made, as each record's {@code source} tells it.
 *
 * @param connector the source's engine, as Debezium names its connector
 * @param database empty where the engine's tables have their databases for schemas
 */
public record Provenance(String topicPrefix, String connector, String database) {
    private static final String VERSION =
            "millrace-" + requireNonNullElse(Provenance.class.getPackage().getImplementationVersion(), "dev");

    public static Provenance of(String topicPrefix, Address source) {
        boolean postgres = source.scheme().startsWith("postgres");
        return new Provenance(
                topicPrefix,
                postgres ? "postgresql" : source.scheme(),
                !postgres
                        ? ""
                        : source.path().isEmpty() ? requireNonNullElse(source.user(), "postgres") : source.path());
    }

    /** The table under the name that the mapping gives it. An {@code as} with no schema keeps the table's. */
    static TableName nameOf(Mapping mapping) {
        TableName own = mapping.table().name();
        if (mapping.as() == null) {
            return own;
        }
        String[] parts = mapping.as().split("\\.", 2);
        return new TableName(parts.length == 2 ? parts[0] : own.schema(), parts[parts.length - 1]);
    }

    /** The prefix and the rest of the topic's name, in which each character that Kafka does not take is an underscore. */
    public TableName topicOf(Mapping mapping) {
        return new TableName(topicPrefix, nameOf(mapping).toString().replaceAll("[^A-Za-z0-9._-]", "_"));
    }

    Schema schema() {
        Schema text = Schema.of("string");
        Schema number = Schema.of("int64");
        return Schema.struct(List.of(
                        text.field("version"),
                        text.field("connector"),
                        text.field("name"),
                        number.field("ts_ms"),
                        text.optional().field("snapshot"),
                        text.field("db"),
                        number.optional().field("ts_us"),
                        number.optional().field("ts_ns"),
                        text.optional().field("schema"),
                        text.field("table"),
                        number.optional().field("txId"),
                        number.optional().field("lsn")))
                .with("name", "io.debezium.connector." + connector + ".Source")
                .with("version", 1);
    }

    /** The members of {@code source} that are the same in all of a table's records, with no braces. */
    byte[] constants(Mapping mapping) {
        TableName name = nameOf(mapping);
        Map<String, @Nullable String> members = new LinkedHashMap<>();
        members.put("version", VERSION);
        members.put("connector", connector);
        members.put("name", topicPrefix);
        members.put("db", database.isEmpty() ? name.schema() : database);
        members.put("schema", database.isEmpty() ? null : name.schema());
        members.put("table", name.name());
        try {
            String object = JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(members);
            return ("," + object.substring(1, object.length() - 1)).getBytes(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

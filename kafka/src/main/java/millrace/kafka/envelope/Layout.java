package millrace.kafka.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import millrace.api.data.Edit;
import millrace.api.data.Table;
import millrace.api.target.Destination;
import millrace.api.target.Mapping;
import millrace.kafka.Marks;

/** All that is the same in a table's records: their topic, their fields, and their schemas as bytes. */
public final class Layout {
    final Table table;
    final String topic;
    final List<Field> fields;

    /** In the order of the source's index. Empty if records have no key. */
    final List<Integer> key;

    final int[] ascendingKey;
    final byte[] keyPreamble;
    final byte[] valuePreamble;
    final byte[] source;

    /** @param defaults by column, what the rows hold that were sent before it was added: see {@link #defaultOf} */
    public Layout(Destination destination, Provenance provenance, Map<String, String> defaults) {
        Mapping mapping = destination.mapping();
        table = mapping.table();
        topic = destination.name().dotted();
        key = destination.key().equals(table.key()) ? table.keyInOrder() : destination.key();
        ascendingKey = destination.key().stream().mapToInt(Integer::intValue).toArray();
        fields = IntStream.range(0, table.columns().size())
                .mapToObj(index -> Field.of(mapping, index, key.contains(index)))
                .toList();
        source = provenance.constants(mapping);
        String name = provenance.topicPrefix() + "." + Provenance.nameOf(mapping);
        keyPreamble = Schema.struct(
                        key.stream().map(fields::get).map(Field::inKey).toList())
                .with("name", name + ".Key")
                .preamble();
        valuePreamble = envelope(row(mapping, defaults).with("name", name + ".Value"), provenance)
                .with("name", name + ".Envelope")
                .preamble();
    }

    /**
     * An added column's value in older rows, as the JSON of its field's default. Empty if it cannot be one: Connect's converter would
     * put a default in the place of each NULL.
     */
    public static Optional<String> defaultOf(Mapping mapping, String column, Edit.Fill fill) {
        Field field =
                Field.of(mapping, mapping.table().indexesOf(List.of(column)).get(0), false);
        Object held = field.type().holder().hold(fill.value());
        if (held == null || field.column().nullable() || field.nullsUnfit()) {
            return Optional.empty();
        }
        return Optional.of(new String(
                new Json().write(out -> field.type().writer().write(out, held)), UTF_8));
    }

    private Schema row(Mapping mapping, Map<String, String> defaults) {
        List<Schema> schemas = new ArrayList<>();
        for (int index = 0; index < fields.size(); index++) {
            String column = table.columns().get(index).name();
            Schema schema = fields.get(index)
                    .inValue(key.contains(index), mapping.types().containsKey(column));
            schemas.add(
                    defaults.containsKey(column) && !fields.get(index).nullsUnfit()
                            ? schema.with("default", Json.read(defaults.get(column)))
                            : schema);
        }
        Schema row = Schema.struct(schemas).optional();
        return table.hasNetChanges() ? row.parameter(Marks.NET, table.netting()) : row;
    }

    private static Schema envelope(Schema row, Provenance provenance) {
        Schema number = Schema.of("int64");
        Schema transaction = Schema.struct(List.of(
                        Schema.of("string").field("id"),
                        number.field("total_order"),
                        number.field("data_collection_order")))
                .with("name", "event.block")
                .with("version", 1);
        return Schema.struct(List.of(
                        row.field("before"),
                        row.field("after"),
                        provenance.schema().field("source"),
                        transaction.optional().field("transaction"),
                        Schema.of("string").field("op"),
                        number.optional().field("ts_ms"),
                        number.optional().field("ts_us"),
                        number.optional().field("ts_ns")))
                .with("version", 2);
    }
}

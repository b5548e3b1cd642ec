package millrace.kafka.envelope;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.util.Set;
import millrace.api.data.Column;
import millrace.api.data.Row;
import millrace.api.data.ValueType;
import millrace.api.target.Mapping;
import millrace.kafka.Marks;
import org.jspecify.annotations.Nullable;

/**
 * One column, as a field of the records.
 *
 * @param nullsUnfit whether a value that it cannot hold is sent as NULL
 */
record Field(SerializableString name, Column column, FieldType type, boolean nullsUnfit) {
    /** Connect's own type says all about these. */
    private static final Set<ValueType.Kind> PLAIN = Set.of(
            ValueType.Kind.BOOLEAN,
            ValueType.Kind.INTEGER,
            ValueType.Kind.FLOAT,
            ValueType.Kind.DOUBLE,
            ValueType.Kind.DATE,
            ValueType.Kind.UUID);

    static Field of(Mapping mapping, int index, boolean inKey) {
        Column column = mapping.table().columns().get(index);
        return new Field(
                new SerializedString(mapping.nameOf(index)),
                column,
                mapping.types().containsKey(column.name()) ? FieldType.TEXT : FieldType.of(column.type()),
                mapping.nullsUnfit() && !inKey);
    }

    /** With nothing that Debezium would not write. */
    Schema inKey() {
        return type.schema().with("optional", column.nullable()).field(name.getValue());
    }

    /** Outside the key it is optional, since an old row may lack it. Its parameters let Millrace declare the same type again. */
    Schema inValue(boolean ofKey, boolean retyped) {
        Schema schema = ofKey ? inKey() : inKey().optional();
        ValueType portable = column.type().portable();
        if (retyped || PLAIN.contains(portable.kind())) {
            return schema;
        }
        schema = schema.parameter(Marks.TYPE, portable.kind() + "," + portable.size() + "," + portable.scale());
        String standard = column.type().standardDeclaration();
        return standard.isEmpty() ? schema : schema.parameter(Marks.STANDARD, standard);
    }

    /** The cell's value as the type writes it, or null if that cannot hold it. */
    @Nullable
    Object hold(Row row, int cell) {
        return type.holder().hold(column.type().read(row.bytes(), cell + Row.HEADER, row.length(cell)));
    }
}

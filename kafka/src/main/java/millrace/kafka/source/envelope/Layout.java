package millrace.kafka.source.envelope;

import java.util.List;
import millrace.api.data.Netting;
import millrace.api.data.Portable;
import org.jspecify.annotations.Nullable;

/**
 * A row's fields, as a record's two schemas give them. A reader gives the same instance for as long as they stay the same.
 *
 * @param key the names of its fields, or none
 */
public record Layout(List<Field> fields, List<String> key, Netting netting) {
    /**
     * One column.
     *
     * @param explained whether the schema says what older rows hold in it, if it is new. That is {@code fill}.
     */
    public record Field(
            String name,
            Portable type,
            boolean explained,
            @Nullable Object fill) {}

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }
}

package millrace.kafka.source.envelope;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import millrace.api.data.Portable;
import millrace.api.data.ValueType;

/** A column's type, and how its values are read. */
record FieldType(Portable type, Reader reader) {
    /** Reads a value that is not null, into the class of its kind or {@link Envelope.Unsent}, and ends on its last token. */
    @FunctionalInterface
    interface Reader {
        Object read(JsonParser json) throws IOException;
    }

    FieldType(ValueType type, Reader reader) {
        this(new Portable(type), reader);
    }

    /** The same, for a type that PostgreSQL declares so. That text goes into SQL, so a record must have no say in it. */
    FieldType declaredAs(String declaration) {
        return new FieldType(new Portable(type.portable(), "postgresql:" + declaration), reader);
    }
}

package millrace.kafka.envelope;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.function.Consumer;
import millrace.api.data.Bytes;
import org.jspecify.annotations.Nullable;

/** Writes many small documents through one generator. One thread at a time uses it. */
final class Json {
    private static final JsonFactory FACTORY = new JsonFactory().setRootValueSeparator(null);
    private static final int KEPT_BYTES = 1 << 20;

    private Bytes buffer = new Bytes(0);
    private @Nullable JsonGenerator idle;

    /** Values, with nothing between them but what it writes raw. */
    @FunctionalInterface
    interface Content {
        void write(JsonGenerator out) throws IOException;
    }

    static Object read(String text) {
        try {
            return JSON.std.anyFrom(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    byte[] write(Content content) {
        return write(content, end -> {});
    }

    /** The {@code end} adds its own bytes after the content. */
    byte[] write(Content content, Consumer<Bytes> end) {
        try {
            // One that has failed inside a document is not used again.
            JsonGenerator out = idle != null ? idle : newGenerator();
            idle = null;
            buffer.clear();
            content.write(out);
            out.flush();
            idle = out;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        end.accept(buffer);
        byte[] whole = Arrays.copyOf(buffer.array(), buffer.size());
        buffer = buffer.size() > KEPT_BYTES ? new Bytes(0) : buffer;
        return whole;
    }

    private JsonGenerator newGenerator() throws IOException {
        return FACTORY.createGenerator(new OutputStream() {
            @Override
            public void write(int value) {
                buffer.writeByte(value);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                buffer.write(bytes, offset, length);
            }
        });
    }
}

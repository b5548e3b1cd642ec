package millrace.mysql.binlog;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** The events of a transaction that MySQL has compressed as one. They are unpacked one at a time. */
final class Payload {
    private static final int END_OF_FIELDS = 0;
    private static final int METHOD = 2;
    private static final int ZSTD = 0;

    private Payload() {}

    static void unpack(byte[] event, Consumer<byte[]> events) {
        Cursor fields = Events.body(event);
        boolean compressed = true;
        for (long field = fields.packed(); field != END_OF_FIELDS; field = fields.packed()) {
            Cursor value = new Cursor(fields.take(fields.packed()), 0);
            compressed = field == METHOD ? value.packed() == ZSTD : compressed;
        }
        InputStream rest = new ByteArrayInputStream(event, fields.at(), event.length - fields.at());
        try (InputStream in = compressed ? new com.github.luben.zstd.ZstdInputStream(rest) : rest) {
            for (byte[] header = in.readNBytes(Events.HEADER_BYTES);
                    header.length > 0;
                    header = in.readNBytes(Events.HEADER_BYTES)) {
                events.accept(whole(header, in));
            }
        } catch (IOException e) {
            throw Events.unreadable("a compressed transaction that is damaged");
        }
    }

    /** The buffer grows with what is really there, whatever length the header claims. */
    private static byte[] whole(byte[] header, InputStream in) throws IOException {
        int length = (int) new Cursor(header, Events.LENGTH_AT).unsigned(Integer.BYTES);
        byte[] body = in.readNBytes(length - header.length);
        if (header.length + body.length != length || Events.type(header) == Events.PAYLOAD) {
            throw new IOException("no whole event");
        }
        byte[] event = Arrays.copyOf(header, length);
        System.arraycopy(body, 0, event, header.length, body.length);
        return event;
    }
}

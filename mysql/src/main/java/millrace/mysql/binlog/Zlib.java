package millrace.mysql.binlog;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** MariaDB's compressed events and values: a byte of flags, the length, and the compressed bytes. */
final class Zlib {
    private static final int LENGTH_BYTES = 0x07;
    private static final int NO_WRAPPER = 0x08;

    private Zlib() {}

    static byte[] inflate(byte[] bytes, int start, int end) {
        Cursor header = new Cursor(bytes, start);
        int flags = header.unsignedByte();
        long length = header.bigEndian(flags & LENGTH_BYTES);
        Inflater inflater = new Inflater((flags & NO_WRAPPER) != 0);
        try (InputStream in =
                new InflaterInputStream(new ByteArrayInputStream(bytes, header.at(), end - header.at()), inflater)) {
            byte[] inflated = in.readNBytes((int) length);
            if (inflated.length != length || in.read() >= 0) {
                throw new IOException("the wrong length");
            }
            return inflated;
        } catch (IOException e) {
            throw Events.unreadable("compressed bytes that are damaged");
        } finally {
            inflater.end();
        }
    }
}

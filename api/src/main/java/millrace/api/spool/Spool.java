package millrace.api.spool;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import millrace.api.data.Bytes;
import millrace.api.data.Row;

/** Runs of rows that are written one after another and then read side by side. What memory cannot hold goes to a temporary file. */
public final class Spool implements AutoCloseable {
    private static final int READ_BYTES = 16 << 10;

    /** What follows the bytes in the file. */
    private final Bytes tail = new Bytes(0);

    private final ScratchFile file = new ScratchFile();
    private final int memoryBytes;
    private long fileBytes;
    private long runStart;

    /** It keeps about so many bytes in memory. */
    public Spool(int memoryBytes) {
        this.memoryBytes = memoryBytes;
    }

    public void add(Row row) {
        tail.writeInt(row.size());
        tail.write(row.bytes(), row.start(), row.size());
        if (tail.size() >= memoryBytes) {
            spill();
        }
    }

    /** The rows that were added since the last call, which can be read any number of times until it is closed. */
    public Iterable<Row> endRun() {
        long start = runStart;
        long end = fileBytes + tail.size();
        runStart = end;
        return () -> new Run(start, end);
    }

    /** All rows so far, whatever their runs. */
    public Iterable<Row> all() {
        return () -> new Run(0, fileBytes + tail.size());
    }

    private void spill() {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(tail.array(), 0, tail.size());
            while (bytes.hasRemaining()) {
                fileBytes += file.channel().write(bytes);
            }
            tail.clear();
        } catch (IOException e) {
            throw ScratchFile.failure(e);
        }
    }

    /** Fills the buffer. */
    private void read(long from, ByteBuffer into) {
        try {
            long at = from;
            while (into.hasRemaining() && at < fileBytes) {
                int got = file.channel().read(into, at);
                if (got < 0) {
                    throw new EOFException("it has been cut short");
                }
                at += got;
            }
            if (into.hasRemaining()) {
                into.put(tail.array(), (int) (at - fileBytes), into.remaining());
            }
        } catch (IOException e) {
            throw ScratchFile.failure(e);
        }
    }

    @Override
    public void close() {
        file.close();
    }

    private final class Run implements Iterator<Row> {
        private final long end;
        private long at;

        /** Some bytes from {@code at} on. Rows share it, so it is never filled twice. */
        private ByteBuffer window = ByteBuffer.allocate(0);

        Run(long start, long end) {
            this.at = start;
            this.end = end;
        }

        @Override
        public boolean hasNext() {
            return at < end;
        }

        @Override
        public Row next() {
            int size = Bytes.readInt(take(Integer.BYTES), window.position() - Integer.BYTES);
            return new Row(take(size), window.position() - size, window.position());
        }

        private byte[] take(int bytes) {
            if (window.remaining() < bytes) {
                window = ByteBuffer.allocate((int) Math.min(Math.max(bytes, READ_BYTES), end - at));
                read(at, window);
                window.flip();
            }
            window.position(window.position() + bytes);
            at += bytes;
            return window.array();
        }
    }
}

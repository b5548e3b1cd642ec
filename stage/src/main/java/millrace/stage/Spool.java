package millrace.stage;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import millrace.api.data.Bytes;
import millrace.api.data.Row;
import millrace.sql.ScratchFile;

/** Runs of rows that are written one after another and then read side by side. What memory cannot hold goes to a temporary file. */
final class Spool implements AutoCloseable {
    private static final int MEMORY_BYTES = 4 << 20;
    private static final int READ_BYTES = 16 << 10;

    /** What follows the bytes in the file. */
    private final Bytes tail = new Bytes(READ_BYTES);

    private final ScratchFile file = new ScratchFile();
    private long fileBytes;
    private long runStart;

    void add(Row row) {
        tail.writeInt(row.size());
        tail.write(row.bytes(), row.start(), row.size());
        if (tail.size() >= MEMORY_BYTES) {
            spill();
        }
    }

    /** The rows that were added since the last call. None may be read until all runs are ended. */
    Iterator<Row> endRun() {
        Run run = new Run(runStart, fileBytes + tail.size());
        runStart = run.end;
        return run;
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

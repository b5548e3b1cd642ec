package millrace.mysql.binlog;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayDeque;
import java.util.Deque;
import millrace.api.spool.ScratchFile;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's events until its end says whether they count. What is too much for memory goes to a temporary file that
 * only this process can open.
 */
final class Spool implements AutoCloseable {
    private static final int MEMORY_BYTES = 8 << 20;
    private static final int PARKED_MEMORY_BYTES = 16 << 10;
    private static final int BUFFER_BYTES = 256 << 10;

    /** They come after those in the file. */
    private final Deque<byte[]> inMemory = new ArrayDeque<>();

    private long memoryBytes;
    private final ScratchFile file = new ScratchFile();
    private long fileBytes;
    private @Nullable DataInputStream reading;

    void add(byte[] event) {
        inMemory.add(event);
        memoryBytes += Integer.BYTES + event.length;
        spillAbove(MEMORY_BYTES);
    }

    /** For {@link #cutTo}. */
    long size() {
        return fileBytes + memoryBytes;
    }

    /** Drops all that was added since it had this size. */
    void cutTo(long size) {
        while (size() > size && !inMemory.isEmpty()) {
            memoryBytes -= Integer.BYTES + inMemory.removeLast().length;
        }
        fileBytes = Math.min(fileBytes, size);
    }

    /** Says that it may be kept for long, among many others. */
    void park() {
        spillAbove(PARKED_MEMORY_BYTES);
    }

    /** Takes the events in order, once all have been added. Null after the last. */
    byte @Nullable [] next() {
        if (fileBytes == 0) {
            return inMemory.poll();
        }
        try {
            if (reading == null) {
                reading = new DataInputStream(new BufferedInputStream(
                        Channels.newInputStream(file.channel().position(0)), BUFFER_BYTES));
            }
            byte[] event = new byte[reading.readInt()];
            reading.readFully(event);
            fileBytes -= Integer.BYTES + event.length;
            return event;
        } catch (IOException e) {
            throw ScratchFile.failure(e);
        }
    }

    @Override
    public void close() {
        file.close();
    }

    private void spillAbove(int bytes) {
        if (memoryBytes <= bytes) {
            return;
        }
        try {

            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(
                    Channels.newOutputStream(file.channel().position(fileBytes)), BUFFER_BYTES));
            for (byte[] event : inMemory) {
                out.writeInt(event.length);
                out.write(event);
            }
            out.flush();
        } catch (IOException e) {
            throw ScratchFile.failure(e);
        }
        fileBytes += memoryBytes;
        memoryBytes = 0;
        inMemory.clear();
    }
}

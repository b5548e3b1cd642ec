package millrace.engine.sync;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;

/** Keeps arrays in memory up to a bound, and the rest in temporary files. The oldest are discarded first. Not thread-safe. */
final class Shelf implements AutoCloseable {
    private static final long FILE_BYTES = 256L << 20;

    private final Deque<Spill> files = new ArrayDeque<>();
    private long room;

    /** One array. */
    interface Item {
        byte[] read();

        void discard();
    }

    private static final class Spill {
        final FileChannel channel = FileChannel.open(
                Files.createTempFile("millrace-", ".sync"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        long size;
        int items;

        Spill() throws IOException {}
    }

    Shelf(long memoryBytes) {
        this.room = memoryBytes;
    }

    /** Takes a copy of the first so many bytes. */
    Item put(byte[] bytes, int length) {
        try {
            return length <= room ? inMemory(Arrays.copyOf(bytes, length)) : inFile(ByteBuffer.wrap(bytes, 0, length));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private Item inMemory(byte[] bytes) {
        room -= bytes.length;
        return new Item() {
            @Override
            public byte[] read() {
                return bytes;
            }

            @Override
            public void discard() {
                room += bytes.length;
            }
        };
    }

    private Item inFile(ByteBuffer bytes) throws IOException {
        if (files.isEmpty() || files.getLast().size >= FILE_BYTES) {
            files.add(new Spill());
        }
        Spill file = files.getLast();
        long offset = file.size;
        int length = bytes.remaining();
        while (bytes.hasRemaining()) {
            file.size += file.channel.write(bytes, file.size);
        }
        file.items++;
        return new Item() {
            @Override
            public byte[] read() {
                return readFrom(file.channel, offset, length);
            }

            @Override
            public void discard() {
                if (--file.items == 0) {
                    files.remove(file);
                    close(file);
                }
            }
        };
    }

    private static byte[] readFrom(FileChannel channel, long offset, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        try {
            while (bytes.hasRemaining()) {
                if (channel.read(bytes, offset + bytes.position()) < 0) {
                    throw new IOException("the file is cut short");
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return bytes.array();
    }

    private static void close(Spill file) {
        try {
            file.channel.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        files.forEach(Shelf::close);
        files.clear();
    }

    private static ReplicationException failure(IOException cause) {
        return ReplicationException.stop(
                new Problem(
                        null,
                        "could not keep the source's recent changes in " + System.getProperty("java.io.tmpdir") + ": "
                                + cause.getMessage(),
                        "make room there, or name another folder, as in MILLRACE_JAVA_OPTS=-Djava.io.tmpdir=/var/tmp. Nothing is lost"));
    }
}

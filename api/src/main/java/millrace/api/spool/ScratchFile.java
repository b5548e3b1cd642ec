package millrace.api.spool;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import org.jspecify.annotations.Nullable;

/** A temporary file for what is too much for memory. It is made when first needed, and only this process can open it. */
public final class ScratchFile implements AutoCloseable {
    private @Nullable FileChannel channel;

    public FileChannel channel() throws IOException {
        if (channel == null) {
            channel = FileChannel.open(
                    Files.createTempFile("millrace-", ".spool"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return channel;
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public static ReplicationException failure(IOException cause) {
        return ReplicationException.stop(
                new Problem(
                        null,
                        "could not keep a large transaction in " + System.getProperty("java.io.tmpdir")
                                + " until its end: " + cause.getMessage(),
                        "make room there, or name another folder, as in MILLRACE_JAVA_OPTS=-Djava.io.tmpdir=/var/tmp. Nothing is lost"));
    }
}

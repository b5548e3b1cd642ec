package millrace.postgres.session;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;

/**
 * A socket that can read a backlog in gulps, and that notices a dead peer within about a minute.
 *
 * <p>The server makes one send for each message of the log. While the reader keeps up, every send is a packet and a
 * wake-up, which cost more than the decoding. While the reader naps with a small window, the window fills, the sends
 * only append to the server's buffer, and the next gulp moves them in a few large packets.
 */
public final class GulpingSocket extends Socket {
    private static final int READ_BYTES = 64 << 10;
    private static final int GULP_BYTES = 4 << 20;

    /**
     * Several of the largest packets on loopback. Below one packet the server stalls, and with room for only two it spends up to a tenth of
     * its time waiting.
     */
    private static final int SMALL_WINDOW_BYTES = 512 << 10;

    /** A read of less has emptied the server's buffer. */
    private static final int TRICKLE_BYTES = 8 << 10;

    /** What a nap should gather: well below the server's send buffer, so that the server never waits for us. */
    private static final int WANTED_BYTES = 3 << 19;

    private static final long LONGEST_PERIOD_NANOS = Duration.ofMillis(40).toNanos();

    private final Input input = new Input();
    private byte[] buffer = new byte[READ_BYTES];
    private int next;
    private int limit;
    private boolean gulping;
    private long lastFillNanos = System.nanoTime();
    private long periodNanos;

    GulpingSocket() throws IOException {
        if (supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 20);
            setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 10);
            setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 4);
        }
    }

    /** Readies it for the log. Across a network the window stays as it is, since a small one would limit the rate. */
    public void prepareToGulp() throws IOException {
        buffer = Arrays.copyOf(buffer, GULP_BYTES);
        if (getInetAddress().isLoopbackAddress()) {
            setReceiveBufferSize(SMALL_WINDOW_BYTES);
        }
    }

    /** Whether to nap before a read that would find little. That trades latency for throughput. */
    public void gulp(boolean on) {
        gulping = on;
    }

    /** Waits until a read would not block, and returns false if that takes too long. */
    public boolean await(int millis) throws IOException {
        int former = getSoTimeout();
        setSoTimeout(millis);
        try {
            fill();
            return true;
        } catch (SocketTimeoutException e) {
            return false;
        } finally {
            setSoTimeout(former);
        }
    }

    @Override
    public InputStream getInputStream() {
        return input;
    }

    /** Leaves the buffer empty only at the end of the stream. */
    private void fill() throws IOException {
        if (next < limit) {
            return;
        }
        InputStream wire = super.getInputStream();
        if (gulping) {
            LockSupport.parkNanos(lastFillNanos + periodNanos - System.nanoTime());
        }
        next = 0;
        limit = 0;
        int read;
        do {
            read = wire.read(buffer, limit, buffer.length - limit);
            limit += Math.max(read, 0);
        } while (gulping && read >= TRICKLE_BYTES && limit < buffer.length && wire.available() > 0);
        long now = System.nanoTime();
        periodNanos = Math.min(
                LONGEST_PERIOD_NANOS,
                Math.min(LONGEST_PERIOD_NANOS, now - lastFillNanos) * WANTED_BYTES / Math.max(limit, 1));
        lastFillNanos = now;
    }

    private final class Input extends InputStream {
        @Override
        public int read() throws IOException {
            fill();
            return next < limit ? buffer[next++] & 0xFF : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            fill();
            if (next == limit) {
                return -1;
            }
            int taken = Math.min(length, limit - next);
            System.arraycopy(buffer, next, into, offset, taken);
            next += taken;
            return taken;
        }

        @Override
        public int available() {
            return limit - next;
        }

        @Override
        public void close() throws IOException {
            GulpingSocket.this.close();
        }
    }
}

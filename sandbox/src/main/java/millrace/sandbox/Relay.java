package millrace.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A relay on loopback to a server's port, which can delay, freeze and cut every connection that goes through it. */
public final class Relay implements AutoCloseable {
    private static final int CHUNK_BYTES = 256 << 10;

    /** What a direction holds in flight, about as much as a kernel's largest window. */
    private static final int WINDOW_BYTES = 6 << 20;

    private static final long GATHER_NANOS = Duration.ofMillis(1).toNanos();

    private final ServerSocket listener;
    private final int serverPort;
    private final long delayNanos;
    private final Queue<Link> links = new ConcurrentLinkedQueue<>();
    private volatile long frozenUntilNanos = System.nanoTime();

    /** An end of a connection. */
    public enum End {
        CLIENT,
        SERVER
    }

    public Relay(int serverPort) throws IOException {
        this(serverPort, Duration.ZERO);
    }

    /** Each direction takes {@code delay}, so a round trip takes twice that. */
    public Relay(int serverPort, Duration delay) throws IOException {
        this.listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        this.serverPort = serverPort;
        this.delayNanos = delay.toNanos();
        inBackground(this::accept);
    }

    /** The same address, through this link. */
    public String relay(String address) {
        return address.replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/");
    }

    public void cut() {
        for (Link link = links.poll(); link != null; link = links.poll()) {
            link.close();
        }
    }

    /** Passes nothing on for this long, and loses nothing. Returns at once. */
    public void freeze(Duration time) {
        frozenUntilNanos = System.nanoTime() + time.toNanos();
    }

    /** Cuts every connection, but one end learns of it only when it sends, or after the time that a keep-alive would take. */
    public void leaveHalfOpen(End unaware, Duration keepAlive) {
        for (Link link = links.poll(); link != null; link = links.poll()) {
            link.abandon(unaware, keepAlive);
        }
    }

    @Override
    public void close() {
        end(listener);
        cut();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                relay(listener.accept());
            } catch (IOException e) {
                // The listener has closed, and the loop ends.
            }
        }
    }

    private void relay(Socket client) {
        try {
            Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
            Link link = new Link(client, server);
            links.add(link);
            for (Direction direction :
                    List.of(new Direction(link, client, server), new Direction(link, server, client))) {
                inBackground(direction::read);
                inBackground(direction::write);
            }
        } catch (IOException e) {
            end(client);
        }
    }

    /** No bytes stand for the end. */
    private record Chunk(ByteBuffer bytes, long dueNanos) {}

    private final class Link {
        private final Socket client;
        private final Socket server;
        private volatile @Nullable Socket abandoned;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void abandon(End unaware, Duration keepAlive) {
            Socket left = unaware == End.CLIENT ? client : server;
            abandoned = left;
            close();
            CompletableFuture.delayedExecutor(keepAlive.toNanos(), TimeUnit.NANOSECONDS)
                    .execute(() -> end(left));
        }

        void close() {
            links.remove(this);
            Stream.of(client, server)
                    .filter(socket -> !socket.equals(abandoned))
                    .forEach(Relay::end);
        }
    }

    private final class Direction {
        private final Link link;
        private final Socket from;
        private final Socket to;
        private final BlockingQueue<Chunk> inFlight = new LinkedBlockingQueue<>();
        private final Semaphore window = new Semaphore(WINDOW_BYTES);

        Direction(Link link, Socket from, Socket to) {
            this.link = link;
            this.from = from;
            this.to = to;
        }

        void read() {
            byte[] buffer = new byte[CHUNK_BYTES];
            try {
                InputStream in = from.getInputStream();
                for (int size = in.read(buffer); size > 0; size = in.read(buffer)) {
                    if (from.equals(link.abandoned)) {
                        from.close();
                    }
                    window.acquireUninterruptibly(size);
                    inFlight.add(
                            new Chunk(ByteBuffer.wrap(Arrays.copyOf(buffer, size)), System.nanoTime() + delayNanos));
                    if (delayNanos > 0 && size < CHUNK_BYTES / 4) {
                        // Waking for each small packet would take a core from the servers, which a network does not.
                        LockSupport.parkNanos(GATHER_NANOS);
                    }
                }
            } catch (IOException e) {
                // Cut, or closed at the other end.
            }
            inFlight.add(new Chunk(ByteBuffer.allocate(0), 0));
        }

        void write() {
            try {
                to.setTcpNoDelay(true);
                for (Chunk chunk = inFlight.take(); chunk.bytes().hasRemaining(); chunk = inFlight.take()) {
                    awaitTime(chunk.dueNanos());
                    awaitTime(frozenUntilNanos);
                    to.getOutputStream().write(chunk.bytes().array());
                    window.release(chunk.bytes().remaining());
                }
            } catch (IOException | InterruptedException e) {
                // Cut, or closed at the other end.
            }
            link.close();
            window.release(WINDOW_BYTES);
        }
    }

    private static void awaitTime(long nanos) {
        while (nanos - System.nanoTime() > 0) {
            LockSupport.parkNanos(nanos - System.nanoTime());
        }
    }

    private static void end(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "link");
        thread.setDaemon(true);
        thread.start();
    }
}

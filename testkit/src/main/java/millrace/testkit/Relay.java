package millrace.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A relay on loopback to a server's port, which can cut every connection that goes through it. */
public final class Relay implements AutoCloseable {
    private final ServerSocket listener;
    private final int serverPort;
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();

    public Relay(int serverPort) throws IOException {
        this.listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        this.serverPort = serverPort;
        inBackground(this::accept);
    }

    /** The same address, through this link. */
    public String relay(String address) {
        return address.replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/");
    }

    public void cut() {
        for (Socket socket = sockets.poll(); socket != null; socket = sockets.poll()) {
            end(socket);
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
            sockets.addAll(List.of(client, server));
            inBackground(() -> pump(client, server));
            inBackground(() -> pump(server, client));
        } catch (IOException e) {
            end(client);
        }
    }

    private static void pump(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException e) {
            // Cut, or closed at the other end.
        }
    }

    private static void end(java.io.Closeable socket) {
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

package millrace.postgres.session;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** Gives pgjdbc its sockets. The driver makes its own instance, so a socket is handed back through the thread. */
public final class GulpingSocketFactory extends SocketFactory {
    private static final ThreadLocal<GulpingSocket> LATEST = new ThreadLocal<>();

    /** The socket of the connection that this thread made last. */
    public static GulpingSocket latest() {
        return requireNonNull(LATEST.get());
    }

    @Override
    public Socket createSocket() throws IOException {
        GulpingSocket socket = new GulpingSocket();
        LATEST.set(socket);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket(InetAddress.getByName(host), port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        Socket socket = createSocket();
        socket.connect(new InetSocketAddress(host, port));
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket(InetAddress.getByName(host), port, local, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        Socket socket = createSocket();
        socket.bind(new InetSocketAddress(local, localPort));
        socket.connect(new InetSocketAddress(host, port));
        return socket;
    }
}

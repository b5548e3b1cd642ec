package millrace.web;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Daemons;
import millrace.web.http.Guard;
import millrace.web.http.Listen;
import millrace.web.http.Token;
import millrace.web.watch.Fleet;

/** The server. It is the JDK's own, which starts in a few milliseconds of the time that a catch-up needs. */
public final class WebConsole implements AutoCloseable {
    /** A request beyond so many at once has its connection closed. */
    private static final int MOST_THREADS = 64;

    public final Fleet fleet = new Fleet();

    private final HttpServer server;
    private final Listen listen;
    private final boolean onLoopback;
    private final ExecutorService threads = new ThreadPoolExecutor(
            0, MOST_THREADS, 30, TimeUnit.SECONDS, new SynchronousQueue<>(), Daemons.named("console"));

    private WebConsole(HttpServer server, Listen listen, boolean onLoopback) {
        this.server = server;
        this.listen = listen;
        this.onLoopback = onLoopback;
    }

    /** Takes the address. Callers wait until {@link #start}, so none sees only some of the replications. */
    public static WebConsole bind(Listen listen) throws IOException {
        // The server has no other way to be set. By default, a client that stalls keeps its thread for ever.
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "20");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "60");
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        InetAddress host = InetAddress.getByName(listen.host());
        return new WebConsole(
                HttpServer.create(new InetSocketAddress(host, listen.port()), 0), listen, host.isLoopbackAddress());
    }

    public void start(Token token) {
        server.createContext("/", new Routes(fleet, new Guard(token, onLoopback)));
        server.setExecutor(threads);
        server.start();
    }

    public String url() {
        return "http://" + new Listen(listen.host(), server.getAddress().getPort()) + "/";
    }

    public boolean isOnLoopback() {
        return onLoopback;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
        fleet.close();
    }
}

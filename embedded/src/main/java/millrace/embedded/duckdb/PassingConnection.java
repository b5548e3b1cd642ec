package millrace.embedded.duckdb;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.Daemons;
import millrace.sql.OpenConnections;
import millrace.sql.SourceLink;
import org.jspecify.annotations.Nullable;

/**
 * A connection that has the file open only around its transactions, so that other programs can open it in between. It
 * waits while one of them has. Nothing that it has made, such as a statement, outlasts a transaction.
 */
final class PassingConnection implements InvocationHandler {
    static final String LOCKED = "Could not set lock";

    /** The next transaction often follows at once. */
    private static final Duration LINGER = Duration.ofMillis(100);

    /** Even with a backlog, others get a turn this often, and for this long. */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(20);

    private static final Duration OTHERS_TURN = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final ScheduledExecutorService CLOSER =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("duckdb"));

    private final SourceLink.Opener opener;
    private @Nullable Connection real;
    private boolean inTransaction;
    private long transactions;
    private long openedNanos;
    private long notBeforeNanos = System.nanoTime();
    private volatile boolean closed;

    private PassingConnection(SourceLink.Opener opener) {
        this.opener = opener;
    }

    /** Its auto-commit is off. */
    static Connection to(SourceLink.Opener opener) {
        return (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, new PassingConnection(opener));
    }

    /** Whether the file could not be opened because another program has it, or another thread is still closing it. */
    static boolean isHeld(SQLException failure) {
        String words = String.valueOf(failure.getMessage());
        return words.contains(LOCKED) || words.contains("Unique file handle conflict");
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // a proxy equals only itself
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "hashCode" -> {
                return System.identityHashCode(proxy);
            }
            case "equals" -> {
                return proxy == arguments[0];
            }
            case "isClosed" -> {
                return closed;
            }
            case "commit" -> end(true);
            case "rollback" -> end(false);
            case "close", "abort" -> {
                closed = true;
                letGo();
            }
            default -> {
                try {
                    return method.invoke(begun(), arguments);
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            }
        }
        return null;
    }

    private Connection begun() throws SQLException {
        for (long began = System.nanoTime(); ; LockSupport.parkNanos(LINGER.toNanos())) {
            try {
                Connection connection = tryToBegin();
                if (connection != null) {
                    return connection;
                }
            } catch (SQLException e) {
                if (!isHeld(e) || System.nanoTime() - began > PATIENCE.toNanos()) {
                    throw e;
                }
            }
        }
    }

    /** Null during the others' turn. */
    private synchronized @Nullable Connection tryToBegin() throws SQLException {
        refuseIfClosed();
        if (real == null) {
            if (notBeforeNanos - System.nanoTime() > 0) {
                return null;
            }
            real = opener.open();
            real.setAutoCommit(false);
            openedNanos = System.nanoTime();
        }
        if (!inTransaction) {

            inTransaction = true;
            transactions++;
        }
        return real;
    }

    private synchronized void end(boolean commit) throws SQLException {
        refuseIfClosed();
        if (!inTransaction) {
            return;
        }
        inTransaction = false;
        try {
            if (commit) {
                requireNonNull(real).commit();
            } else {
                requireNonNull(real).rollback();
            }
        } catch (SQLException e) {
            letGo();
            throw e;
        }
        if (System.nanoTime() - openedNanos > LONGEST_TURN.toNanos()) {
            letGo();
            notBeforeNanos = System.nanoTime() + OTHERS_TURN.toNanos();
        } else {
            long last = transactions;
            Future<?> unused =
                    CLOSER.schedule(() -> letGoUnlessUsedSince(last), LINGER.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private void refuseIfClosed() throws SQLException {
        if (closed) {
            throw new SQLException("the run is stopping", "08003");
        }
    }

    private synchronized void letGoUnlessUsedSince(long transaction) {
        if (transactions == transaction) {
            letGo();
        }
    }

    private synchronized void letGo() {
        if (real != null) {
            OpenConnections.end(real, false);
            real = null;
            inTransaction = false;
        }
    }
}

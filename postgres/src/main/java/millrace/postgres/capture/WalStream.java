package millrace.postgres.capture;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bytes;
import millrace.api.data.Commit;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.data.Table;
import millrace.api.source.ChangeStream;
import millrace.postgres.session.GulpingSocket;
import millrace.postgres.session.Server;
import millrace.postgres.session.SqlStates;
import millrace.sql.OpenConnections;
import millrace.sql.Sql;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * The replication protocol around {@code pgoutput}'s messages. It uses the driver's COPY channel directly, because the
 * driver's own stream hides the keep-alives that say how far a quiet log has been read, and acknowledges on its own.
 */
final class WalStream implements ChangeStream {
    private static final int DATA_HEADER_BYTES = 25;
    private static final int DATA_SENT_AT = 17;
    private static final int KEEPALIVE_SENT_AT = 9;
    private static final int KEEPALIVE_WANTS_REPLY = 17;

    private static final int WAIT_MILLIS = 100;

    /** A message ends a wait at once, so a long one holds up only a stop or an acknowledgement. */
    private static final int IDLE_WAIT_MILLIS = 800;

    private static final long IDLE_AFTER_MILLIS = 5_000;
    private static final long BEHIND_MICROS = 50_000;
    private static final int LARGE_TRANSACTION_MESSAGES = 2_000;
    private static final long PROGRESS_EVERY_MICROS = 50_000;
    private static final long STATUS_EVERY_NANOS = Duration.ofSeconds(5).toNanos();

    /** A busy server looks at our messages only after half of its time-out. */
    private static final Duration SERVER_TIMEOUT = Duration.ofSeconds(60);

    private final Server server;
    private final Connection connection;
    private final GulpingSocket socket;
    private final CopyDual copy;
    private final PgoutputDecoder decoder;
    private final LiveCatalog catalog;
    private final String slot;

    private long delivered;
    private long deliveredMicros;
    private @Nullable Commit progress;
    private boolean behind;
    private boolean eager;
    private int messagesInTransaction;
    private long acknowledged;
    private long lastStatusNanos = System.nanoTime();
    private boolean readSinceStatus;
    private long silentMillis;

    /** The time spent waiting since the last change. */
    private long quietMillis;

    /** A slot, and a connection that speaks the replication protocol. */
    record Tap(Connection connection, GulpingSocket socket, String slot) {}

    WalStream(
            Server server, Tap tap, String publication, boolean binary, PgoutputDecoder decoder, LiveCatalog catalog) {
        this.catalog = catalog;
        this.slot = tap.slot();
        this.server = server;
        this.decoder = decoder;
        this.delivered = decoder.history().position().offset();
        try {
            connection = tap.connection();
            socket = tap.socket();
            Sql.execute(connection, "SET wal_sender_timeout = " + SERVER_TIMEOUT.toMillis());
            connection.setNetworkTimeout(Runnable::run, (int) SERVER_TIMEOUT.toMillis());
            socket.prepareToGulp();
            copy = connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyDual("START_REPLICATION SLOT " + tap.slot() + " LOGICAL "
                            + decoder.history().start() + " (proto_version '1', publication_names '" + publication
                            + "', binary '" + binary + "')");
        } catch (SQLException | IOException e) {
            OpenConnections.end(tap.connection(), true);
            throw failure(server, e);
        }
    }

    @Override
    public @Nullable Event next() {
        readSinceStatus = true;
        try {
            for (int unheard = 0; unheard < LARGE_TRANSACTION_MESSAGES; unheard++) {
                byte[] frame = receive();
                if (frame == null) {
                    setBehind(false);
                    return takeProgress();
                }
                Event event = frame[0] == 'w' ? data(frame) : keepAlive(frame);
                if (event != null) {
                    return event;
                }
            }
            // Lets the caller acknowledge during a long stretch of changes that are left out.
            return null;
        } catch (SQLException | IOException e) {
            throw failure(server, e);
        }
    }

    /** Never lets a time-out strike inside the driver, which would lose the half of a message that it had read. */
    private byte @Nullable [] receive() throws SQLException, IOException {
        int wait = quietMillis < IDLE_AFTER_MILLIS || eager || progress != null ? WAIT_MILLIS : IDLE_WAIT_MILLIS;
        // After a silence the driver holds nothing, and asking it costs a time-out of its own.
        byte[] frame = silentMillis == 0 ? copy.readFromCopy(false) : null;
        if (frame == null && copy.isActive() && socket.await(wait)) {
            frame = copy.readFromCopy(true);
        }
        if (frame != null) {
            silentMillis = 0;
        } else if (!copy.isActive()) {
            throw ReplicationException.retry("the source ended the stream of its log");
        } else {
            silentMillis += wait;
            quietMillis += wait;
            if (silentMillis > SERVER_TIMEOUT.toMillis()) {
                bearSilence();
            }
        }
        return frame;
    }

    /** Before version 16 a server sends nothing while it passes over the rewrite of a table. It would start that anew at each try. */
    private void bearSilence() {
        if (!catalog.isDecoding(slot)) {
            throw ReplicationException.retry("the source has been silent for " + SERVER_TIMEOUT.toSeconds() + " s");
        }
        silentMillis = SERVER_TIMEOUT.toMillis() / 2;
    }

    private @Nullable Event data(byte[] frame) {
        Event event = decoder.decode(frame, DATA_HEADER_BYTES);
        progress = null;
        quietMillis = event instanceof Commit || event == null ? quietMillis : 0;
        if (event instanceof Commit commit) {
            // Both times are by the source's clock, so ours does not matter.
            setBehind(sentMicros(frame, DATA_SENT_AT) - commit.epochMicros() > BEHIND_MICROS);
            messagesInTransaction = 0;
            return deliver(commit);
        }
        if (++messagesInTransaction == LARGE_TRANSACTION_MESSAGES) {
            setBehind(true);
        }
        return event;
    }

    /** Between transactions, a keep-alive's position has every earlier commit before it in the stream. */
    private @Nullable Event keepAlive(byte[] frame) throws SQLException {
        if (frame[0] != 'k') {
            throw PgoutputDecoder.unreadable("a frame of the type " + (char) frame[0]);
        }
        if (frame[KEEPALIVE_WANTS_REPLY] != 0) {
            // A server that is shutting down waits until all is confirmed, or with no confirmation until all is
            // received.
            sendStatus(Bytes.readLong(frame, 1), 0);
        }
        if (decoder.inTransaction()) {
            return null;
        }
        boolean wasBehind = behind;
        setBehind(false);
        Lsn position = decoder.reach(Bytes.readLong(frame, 1));
        long sentMicros = sentMicros(frame, KEEPALIVE_SENT_AT);
        if (position.offset() > delivered || (position.offset() == delivered && wasBehind)) {
            progress = new Commit(position, sentMicros);
        }
        return wasBehind || eager || sentMicros - deliveredMicros > PROGRESS_EVERY_MICROS ? takeProgress() : null;
    }

    private @Nullable Commit takeProgress() {
        Commit taken = progress;
        progress = null;
        return taken == null ? null : deliver(taken);
    }

    private Commit deliver(Commit commit) {
        delivered = Lsn.offsetOf(commit.position());
        deliveredMicros = commit.epochMicros();
        return commit;
    }

    private void setBehind(boolean now) {
        behind = now;
        socket.gulp(now);
    }

    @Override
    public boolean behind() {
        return behind;
    }

    @Override
    public void skipUntilCommit(Table kept) {
        decoder.skipUntilCommit(kept);
    }

    @Override
    public void reportEagerly() {
        eager = true;
    }

    @Override
    public void acknowledge(Position durable) {
        long offset = decoder.history().isProven() ? Lsn.offsetOf(durable) : 0;
        boolean due = System.nanoTime() - lastStatusNanos > STATUS_EVERY_NANOS;
        if (due && !readSinceStatus) {
            makeWayForShutdown();
        }
        if (due || offset > acknowledged) {
            readSinceStatus = false;
            acknowledged = offset;
            try {
                sendStatus(acknowledged, acknowledged);
            } catch (SQLException e) {
                throw failure(server, e);
            }
        }
    }

    /** A server stays up until its log is read, which it is not while the target holds us up. */
    private void makeWayForShutdown() {
        if (catalog.isCutOff()) {
            close();
            throw ReplicationException.retry("the source ended a connection, and may be shutting down");
        }
    }

    private void sendStatus(long received, long durable) throws SQLException {
        byte[] status = ByteBuffer.allocate(2 + 4 * Long.BYTES)
                .put((byte) 'r')
                .putLong(received) // written
                .putLong(durable) // flushed
                .putLong(durable) // applied
                .putLong(System.currentTimeMillis() * 1000 - PgoutputDecoder.POSTGRES_EPOCH_MICROS)
                .put((byte) (silentMillis >= 1000 ? 1 : 0)) // whether we want a reply
                .array();
        copy.writeToCopy(status, 0, status.length);
        copy.flushCopy();
        lastStatusNanos = System.nanoTime();
    }

    @Override
    public void close() {
        OpenConnections.end(connection, false);
    }

    private static long sentMicros(byte[] frame, int at) {
        return Bytes.readLong(frame, at) + PgoutputDecoder.POSTGRES_EPOCH_MICROS;
    }

    private static ReplicationException failure(Server server, Exception cause) {
        return server.translateReadingLog(
                cause instanceof SQLException sql
                        ? sql
                        : new SQLException(cause.getMessage(), SqlStates.CONNECTION_CLOSED, cause));
    }
}

package millrace.mysql.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.network.AuthenticationException;
import com.github.shyiko.mysql.binlog.network.Authenticator;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogGtidCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.QueryCommand;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import millrace.api.connector.ReplicationException;
import millrace.mysql.session.Login;
import millrace.mysql.session.Server;

/**
 * A connection on which the server sends its log. The library logs in and asks. Its own client is not used to read, since
 * that passes over events which it cannot decode.
 */
public final class Dump implements AutoCloseable {
    /** The server says this often that it has nothing new, so a read never blocks for long. */
    private static final Duration HEARTBEAT = Duration.ofMillis(100);

    private static final Duration SILENCE = Duration.ofSeconds(60);
    private static final int LONGEST_PACKET = 0xFFFFFF;
    private static final int BUFFER_BYTES = 512 << 10;

    private static final int CHECKSUM_BYTES = 4;
    private static final int UTF8MB4 = 45;

    private final Server server;
    private final Socket socket = new Socket();
    private final PacketChannel channel;
    private final Input in;
    private final CRC32 checksum = new CRC32();
    private boolean checksummed;

    /** A buffer that tells how much it holds, without asking the kernel. */
    private static final class Input extends BufferedInputStream {
        Input(InputStream wire) {
            super(wire, BUFFER_BYTES);
        }

        int buffered() {
            return count - pos;
        }
    }

    private Dump(Server server) throws IOException {
        this.server = server;
        Login login = server.login();
        try {
            socket.connect(new InetSocketAddress(login.host(), login.port()), (int) SILENCE.toMillis());
            socket.setSoTimeout((int) SILENCE.toMillis());
            channel = new PacketChannel(socket);
            GreetingPacket greeting = new GreetingPacket(checked(channel.read())) {
                // The library says that the user's name is in the server's own character set.
                @Override
                public int getServerCollation() {
                    return UTF8MB4;
                }
            };
            LogTls.secure(channel, greeting, login);
            new Authenticator(greeting, channel, null, login.user(), login.password()).authenticate();
            channel.authenticationComplete();
            run(
                    "SET @master_binlog_checksum = @@global.binlog_checksum, @source_binlog_checksum = @@global.binlog_checksum,"
                            + " @mariadb_slave_capability = 4, @master_heartbeat_period = " + HEARTBEAT.toNanos()
                            + ", net_write_timeout = " + Server.NO_TIME_LIMIT);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
        in = new Input(channel.getInputStream());
    }

    /** Starts at the position, by its file if this server has that, and otherwise by its GTIDs. */
    static Dump from(Server server, BinlogPosition position, boolean byFile) {
        return from(server, position, byFile, false);
    }

    /** With {@code annotated}, MariaDB also sends each {@link Annotation}. */
    static Dump from(Server server, BinlogPosition position, boolean byFile, boolean annotated) {
        // A server ends the connection of any other reader with the same number.
        long reader = 1L << 31 | ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
        try {
            Dump dump = new Dump(server);
            if (byFile) {
                dump.channel.write(new DumpBinaryLogCommand(
                        reader, requireNonNull(position.file()).name(), position.offset(), annotated));
            } else if (server.isMariaDb()) {
                dump.run("SET @slave_connect_state = '" + position.gtids() + "', @slave_gtid_strict_mode = 1");
                dump.channel.write(new DumpBinaryLogCommand(reader, "", LogFile.FIRST_EVENT, annotated));
            } else {
                dump.channel.write(new DumpBinaryLogGtidCommand(
                        reader,
                        "",
                        LogFile.FIRST_EVENT,
                        new GtidSet(String.valueOf(position.gtids()).replaceAll(":1(?=,|$)", ":1-1"))));
            }
            return dump;
        } catch (IOException e) {
            throw failure(server, e);
        }
    }

    /** When the server began this file, in seconds. */
    public static long begun(Server server, LogFile file) {
        try (Dump dump = from(server, new BinlogPosition(file, LogFile.FIRST_EVENT, null, null), true)) {
            byte[] event = dump.next();
            while (Events.type(event) != Events.FORMAT) {
                event = dump.next();
            }
            return Events.seconds(event);
        }
    }

    /** The next event, whose checksum has been checked and taken off. */
    byte[] next() {
        try {
            int length = packetLength();
            int marker = length == 0 ? -1 : in.read();
            if (marker != 0) {
                throw marker == 0xFF
                        ? error(in.readNBytes(length - 1))
                        : new EOFException("the source ended the stream of its log");
            }
            byte[] event = read(new byte[length - 1], 0);
            while (length == LONGEST_PACKET) {
                length = packetLength();
                event = read(Arrays.copyOf(event, event.length + length), event.length);
            }
            return withoutChecksum(event);
        } catch (IOException e) {
            throw failure(server, e);
        }
    }

    /** The bytes that have arrived and are unread. */
    int waiting() {
        return in.buffered();
    }

    /** A file's format says whether its events have checksums. The name of the first file comes before that. */
    private byte[] withoutChecksum(byte[] event) {
        if (event.length < Events.HEADER_BYTES) {
            throw Events.malformed();
        }
        int type = Events.type(event);
        int length = event.length - CHECKSUM_BYTES;
        if (type == Events.FORMAT) {
            checksummed = event[length - 1] != 0;
            return event;
        }
        if (type == Events.HEARTBEAT || (!checksummed && type != Events.ROTATE)) {
            return event;
        }
        checksum.reset();
        checksum.update(event, 0, length);
        if (checksum.getValue() == new Cursor(event, length).unsigned(CHECKSUM_BYTES)) {
            return Arrays.copyOf(event, length);
        }
        if (type != Events.ROTATE) {
            throw Events.unreadable("an event with a wrong checksum");
        }
        return event;
    }

    private int packetLength() throws IOException {
        return (int) new Cursor(read(new byte[Integer.BYTES], 0), 0).unsigned(3);
    }

    private byte[] read(byte[] into, int from) throws IOException {
        if (in.readNBytes(into, from, into.length - from) != into.length - from) {
            throw new EOFException("the source ended the stream of its log");
        }
        return into;
    }

    private void run(String sql) throws IOException {
        channel.write(new QueryCommand(sql));
        checked(channel.read());
    }

    private static byte[] checked(byte[] packet) throws IOException {
        if (packet[0] == (byte) 0xFF) {
            throw error(Arrays.copyOfRange(packet, 1, packet.length));
        }
        return packet;
    }

    private static ServerException error(byte[] body) throws IOException {
        ErrorPacket error = new ErrorPacket(body);
        return new ServerException(error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
    }

    private static ReplicationException failure(Server server, IOException cause) {
        SQLException failure = cause instanceof ServerException said
                ? new SQLException(
                        said.getMessage(),
                        said instanceof AuthenticationException
                                ? requireNonNullElse(said.getSqlState(), "28000")
                                : said.getSqlState(),
                        said.getErrorCode(),
                        said)
                : new SQLException(cause.getMessage(), "08S01", cause);
        return server.translate(failure, "read the log");
    }

    /** Any thread may call this. */
    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            // It is gone either way.
        }
    }
}

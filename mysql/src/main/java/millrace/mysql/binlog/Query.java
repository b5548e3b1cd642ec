package millrace.mysql.binlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.function.IntFunction;
import millrace.mysql.statement.Effect;
import millrace.mysql.statement.Quoting;
import millrace.mysql.values.CodePage;

/**
 * A statement in the log.
 *
 * @param bytes in the character set of the collation with this number
 * @param doubtful whether it failed half-way, or may have meant a temporary table that hides one of the same name
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Query(String database, byte[] bytes, int collation, long sqlMode, boolean doubtful) {
    private static final int FLAGS = 0;
    private static final int SQL_MODE = 1;
    private static final int AUTO_INCREMENT = 3;
    private static final int CHARSETS = 4;
    private static final int CATALOG = 6;

    static Query of(byte[] event) {
        Cursor body = Events.body(event);
        body.skip(8); // the thread, and the time that it took
        int databaseLength = body.unsignedByte();
        boolean failed = body.unsigned(2) != 0;
        boolean doubtful = failed || Events.isOfItsSession(event);
        Cursor status = new Cursor(body.take(body.unsigned(2)), 0);
        String database = body.text(databaseLength);
        body.skip(1);
        byte[] bytes = Events.isCompressed(Events.type(event))
                ? Zlib.inflate(event, body.at(), event.length)
                : body.take(event.length - body.at());
        long sqlMode = 0;
        // Both servers write these first, and a later one's length is known only to a reader that knows it.
        while (status.hasMore()) {
            switch (status.unsignedByte()) {
                case FLAGS, AUTO_INCREMENT -> status.skip(Integer.BYTES);
                case SQL_MODE -> sqlMode = status.unsigned(Long.BYTES);
                case CATALOG -> status.skip(status.unsignedByte());
                case CHARSETS -> {
                    return new Query(database, bytes, (int) status.unsigned(2), sqlMode, doubtful);
                }
                default -> status.skip(status.bytes.length - status.at());
            }
        }
        return new Query(database, bytes, 0, sqlMode, doubtful);
    }

    Effect effect(IntFunction<CodePage> collations) {
        Effect effect = Effect.of(text(collations), database, Quoting.of(sqlMode));
        return doubtful ? effect.inDoubt() : effect;
    }

    /** Bytes that are no text can only be inside a value, which is not needed. */
    String text(IntFunction<CodePage> collations) {
        String plain = new String(bytes, UTF_8);
        boolean ascii = plain.length() == bytes.length && plain.indexOf('\uFFFD') < 0;
        return ascii ? plain : requireNonNullElse(collations.apply(collation).decode(bytes, 0, bytes.length), plain);
    }

    /** For the statements that the server itself words, such as COMMIT. */
    boolean startsWith(String words) {
        return bytes.length >= words.length() && new String(bytes, 0, words.length(), ISO_8859_1).equals(words);
    }

    boolean is(String words) {
        return bytes.length == words.length() && startsWith(words);
    }

    /** What follows the words that it starts with. The server words that in UTF-8. */
    String after(String words) {
        return new String(bytes, words.length(), bytes.length - words.length(), UTF_8);
    }
}

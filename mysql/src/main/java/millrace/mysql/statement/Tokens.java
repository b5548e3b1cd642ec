package millrace.mysql.statement;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.api.data.TableName;

/** Cuts a statement into words, quoted names and signs. Comments go, except those that the server runs. */
final class Tokens {
    /** Far more than the longest list of tables in a statement. The rest of a longer one is not needed. */
    private static final int MOST = 200_000;

    private static final Pattern RUN_COMMENT = Pattern.compile("/\\*M?!\\d*");

    private final List<Token> tokens = new ArrayList<>();
    private int next;

    /** A quoted one is no keyword. */
    record Token(String text, boolean quoted) {
        boolean is(String... words) {
            return !quoted && Stream.of(words).anyMatch(text::equalsIgnoreCase);
        }
    }

    private static final Token END = new Token("", false);

    Tokens(String sql, Quoting quoting) {
        int at = 0;
        while (at < sql.length() && tokens.size() < MOST) {
            at = scan(sql, at, quoting);
        }
    }

    Tokens(List<Token> some) {
        tokens.addAll(some);
    }

    private int scan(String sql, int at, Quoting quoting) {
        char first = sql.charAt(at);
        Matcher run = first == '/' ? RUN_COMMENT.matcher(sql).region(at, sql.length()) : null;
        if (run != null && run.lookingAt()) {
            return run.end();
        }
        if (sql.startsWith("/*", at)) {
            return after(sql, "*/", at + 2);
        }
        if (first == '#' || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '))) {
            return after(sql, "\n", at);
        }
        if (first <= ' ' || sql.startsWith("*/", at)) {
            return at + (first == '*' ? 2 : 1);
        }
        if (first == '[' && quoting.brackets()) {
            return quoted(sql, at, ']', false);
        }
        if (first == '`' || first == '"' || first == '\'') {
            boolean name = first == '`' || (first == '"' && quoting.ansiQuotes());
            return quoted(sql, at, first, !name && quoting.backslashEscapes());
        }
        int end = at + 1;
        while (isOfAWord(first) && end < sql.length() && isOfAWord(sql.charAt(end))) {
            end++;
        }
        tokens.add(new Token(sql.substring(at, end), false));
        return end;
    }

    private int quoted(String sql, int start, char quote, boolean escapes) {
        StringBuilder text = new StringBuilder();
        int at = start + 1;
        for (; at < sql.length(); at++) {
            char character = sql.charAt(at);
            boolean pair = at + 1 < sql.length()
                    && (character == quote ? sql.charAt(at + 1) == quote : escapes && character == '\\');
            if (character == quote && !pair) {
                break;
            }
            at += pair ? 1 : 0;
            text.append(sql.charAt(at));
        }
        tokens.add(new Token(text.toString(), true));
        return at + 1;
    }

    private static int after(String sql, String end, int from) {
        int at = sql.indexOf(end, from);
        return at < 0 ? sql.length() : at + end.length();
    }

    private static boolean isOfAWord(char character) {
        return character >= 0x80 || character == '_' || character == '$' || Character.isLetterOrDigit(character);
    }

    boolean hasMore() {
        return next < tokens.size();
    }

    Token peek() {
        return hasMore() ? tokens.get(next) : END;
    }

    Token take() {
        Token token = peek();
        next++;
        return token;
    }

    /** Takes the next token if it is one of these. */
    boolean accept(String... words) {
        boolean found = peek().is(words);
        next += found ? 1 : 0;
        return found;
    }

    void skipAll(String... words) {
        while (peek().is(words)) {
            next++;
        }
    }

    /** Passes MariaDB's {@code SET STATEMENT … FOR}. */
    void skipSettings() {
        while (next + 1 < tokens.size()
                && peek().is("SET")
                && tokens.get(next + 1).is("STATEMENT")) {
            takeUntil("FOR");
        }
    }

    /** Takes all up to the next of these words that is outside brackets, and that word too. */
    List<Token> takeUntil(String... words) {
        List<Token> taken = new ArrayList<>();
        for (int depth = 0; hasMore() && !(depth == 0 && accept(words)); ) {
            Token token = take();
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            taken.add(token);
        }
        return taken;
    }

    TableName tableName(String defaultSchema) {
        // A lone dot in front stands for the default database.
        accept(".");
        String first = take().text();
        return accept(".") ? new TableName(first, take().text()) : new TableName(defaultSchema, first);
    }
}

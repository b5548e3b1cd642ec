package millrace.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The secret that lets a caller act. */
public final class Token {
    private static final int RANDOM_BYTES = 16;

    private final String secret;

    private Token(String secret) {
        this.secret = secret;
    }

    public static Token random() {
        byte[] bytes = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(bytes);
        return new Token(HexFormat.of().formatHex(bytes));
    }

    /** Throws an {@link IllegalArgumentException} that quotes none of it. */
    public static Token of(String secret) {
        if (!secret.strip().matches("[!-~]{16,512}")) {
            throw new IllegalArgumentException(
                    "a token is 16 to 512 ASCII characters with no space; `openssl rand -hex 16` makes one");
        }
        return new Token(secret.strip());
    }

    public String reveal() {
        return secret;
    }

    /** Takes as long however much of it is right. */
    boolean matches(String offered) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}

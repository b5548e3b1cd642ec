package millrace.app.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.connector.Address;

/**
 * Fills in <code>${NAME}</code> from the environment, and <code>${file:PATH}</code> from a file. A doubled dollar sign before the
 * brace stands for a plain one.
 */
final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:(\\w+)}|(?i:file):([^${}@]+)})?");
    private static final Pattern BEFORE_PASSWORD = Pattern.compile("[^/]*://(?:[^:/@]*:|.*[?&]([\\w.-]+)=)");
    private static final int MAX_FILE_BYTES = 16_384;

    private final Map<String, String> environment;

    /** Each is read once, since it may be a pipe. */
    private final Map<String, String> files = new HashMap<>();

    Variables(Map<String, String> environment) {
        this.environment = environment;
    }

    String expand(String text, Entry entry) {
        return REFERENCE.matcher(text).replaceAll(reference -> {
            if (reference.group().equals("$${")) {
                return Matcher.quoteReplacement("${");
            }
            String value = valueOf(reference, entry);
            return Matcher.quoteReplacement(
                    isPassword(text, reference.start(), reference.end()) ? Address.escape(value) : value);
        });
    }

    private String valueOf(MatchResult reference, Entry entry) {
        String name = reference.group(1);
        String file = reference.group(2);
        if (file != null) {
            return files.computeIfAbsent(file.strip(), path -> contentOf(path, entry));
        }
        if (name == null) {
            throw entry.wrong(
                    "a variable is written ${NAME} or ${file:PATH}; write $${ for those characters themselves");
        }
        String value = environment.get(name);
        if (value == null) {
            throw entry.wrong("the environment variable " + name + " is not set; export it first");
        }
        return value;
    }

    /** Without the byte-order mark and the ends of lines that an editor or {@code echo} adds. */
    private static String contentOf(String path, Entry entry) {
        try (InputStream in = Files.newInputStream(Folder.of(entry.file()).resolve(path))) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            Matcher line =
                    Pattern.compile("\uFEFF?+([^\r\n\0\uFFFD]++)[\r\n]*+").matcher(new String(bytes, UTF_8));
            if (bytes.length > MAX_FILE_BYTES || !line.matches()) {
                throw entry.wrong("the file " + path + " has to hold the value alone, as one line in UTF-8");
            }
            return line.group(1);
        } catch (AccessDeniedException e) {
            throw entry.wrong("cannot read " + e.getFile() + "; let this user read it");
        } catch (IOException | InvalidPathException e) {
            throw entry.wrong("cannot read the file " + path
                    + "; correct its path, which starts at this file's folder if it is relative");
        }
    }

    /** A password in a variable is as the server knows it, and may hold what an address has to escape. */
    private static boolean isPassword(String text, int start, int end) {
        Matcher before = BEFORE_PASSWORD.matcher(
                REFERENCE.matcher(text.substring(0, start)).replaceAll("x"));
        if (!before.matches()) {
            return false;
        }
        String option = before.group(1);
        if (option == null) {
            return text.startsWith("@", end);
        }
        // A driver's own address is read by that driver, which need not know escapes.
        return text.contains("jdbc:") ? option.endsWith("password") : Address.isSecret(option);
    }
}

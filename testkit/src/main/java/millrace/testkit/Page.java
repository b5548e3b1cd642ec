package millrace.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A page of the manual, for tests that take their examples from it. */
public record Page(Path file, String text) {
    private static final String FENCED = "(?ms)^```%s\n(.*?)^```$";

    public static Page read(Path file) {
        try {
            return new Page(file, Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The fenced blocks in a language, in order. */
    public List<String> blocks(String language) {
        return all(FENCED.formatted(language), text);
    }

    /** The lines of its shell examples that call Millrace, each as the words after the program's name. */
    public List<String> commands() {
        return all(
                "(?m)(?:^|^\\$ |&& |<\\()(?:[\\w.~/-]*/)?millrace +([^#)>\n]*[^#)>\\s])",
                String.join("", blocks("(?:sh|console)")).replace("sudo ", ""));
    }

    /** The same for the commands that its sentences quote by name. */
    public List<String> quotedCommands() {
        return all("`(?:\\./)?millrace ([^`A-Z][^`]*)`", prose());
    }

    /** Where its links and images lead, other than to other sites. */
    public List<String> links() {
        return all("(?:]\\(|src=\")(?!https?:)([^)\"]+)", prose().replaceAll("`[^`]*`", ""));
    }

    /** As GitHub makes them from the headings. */
    public List<String> anchors() {
        return all("(?m)^#+ (.*)", prose()).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return file.getFileName().toString();
    }

    private String prose() {
        return text.replaceAll(FENCED.formatted("\\w*"), "");
    }

    private static List<String> all(String pattern, String within) {
        return Pattern.compile(pattern)
                .matcher(within)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}

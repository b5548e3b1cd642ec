package millrace.app;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.testkit.Page;

/** The README, the changelog, the pages under {@code docs} and the files under {@code examples}. */
public final class Manual {
    static final Path ROOT = Path.of("..");

    private static final Pattern OF_PROMETHEUS = Pattern.compile("(?m)^scrape_configs:");

    private Manual() {}

    static Page page(String path) {
        return Page.read(ROOT.resolve(path));
    }

    static List<Page> pages() {
        return Stream.concat(
                        Stream.of(page("README.md"), page("CHANGELOG.md")),
                        files("docs", ".md").stream().map(Page::read))
                .toList();
    }

    static List<Path> files(String folder, String ending) {
        try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every example of a replication file. */
    public static List<String> replicationFiles() {
        List<String> files = new ArrayList<>();
        files("examples", ".yaml").forEach(file -> files.add(Page.read(file).text()));
        pages().forEach(page -> files.addAll(replicationFiles(page)));
        return files;
    }

    /** One that shows only some keys gets a source and a target. */
    static List<String> replicationFiles(Page page) {
        return page.blocks("yaml").stream()
                .filter(block -> !OF_PROMETHEUS.matcher(block).find())
                .map(block -> block.contains("source: ")
                        ? block
                        : "source: postgresql://app@db1/shop\ntarget: postgresql://dw@db2/shop\n" + block)
                .toList();
    }
}

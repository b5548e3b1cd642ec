package millrace.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import millrace.testkit.Engine;
import millrace.testkit.Product;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** One process serves a list of targets for {@code -Dsoak} minutes, with a link cut in each, and may not grow. It needs Linux. */
@EnabledIfSystemProperty(named = "soak", matches = "\\d+")
class SoakTest {
    private record Sample(long liveKibibytes, long residentKibibytes, long threads, long files) {}

    @Test
    void memoryThreadsAndFilesStayFlat(@TempDir Path folder) throws Exception {
        try (Rig rig = new Rig(folder, Engine.POSTGRESQL, 1, 500)) {
            rig.fanOut();
            rig.product.must("run", "r.yaml", "--once");
            Product.Running running = rig.product.start("run", "r.yaml");
            List<Sample> samples = new ArrayList<>();
            try (Auditor auditor = new Auditor(rig.copies, Duration.ofSeconds(30))) {
                for (int minute = 0; minute < Integer.getInteger("soak"); minute++) {
                    rig.sites.get(minute % rig.sites.size()).relay().cut();
                    TimeUnit.MINUTES.sleep(1);
                    running.assertAlive();
                    auditor.assertBalanced();
                    samples.add(sample(running.process().pid()));
                    System.out.println(minute + 1 + " " + samples.get(minute));
                }
            }
            rig.bank.stop();
            rig.product.must("run", "r.yaml", "--once");
            rig.copies.forEach(copy -> rig.bank.assertCopiedTo(copy.database()));

            assertFlat(samples, Sample::liveKibibytes);
            assertFlat(samples, Sample::residentKibibytes);
            assertFlat(samples, Sample::threads);
            assertFlat(samples, Sample::files);
        }
    }

    /** The first quarter is for warming up. A sample may catch a unit of work under way, so the least of each quarter counts. */
    private static void assertFlat(List<Sample> samples, ToLongFunction<Sample> measure) {
        int quarter = samples.size() / 4;
        long early = samples.stream()
                .skip(quarter)
                .limit(quarter)
                .mapToLong(measure)
                .min()
                .orElseThrow();
        long late = samples.stream().skip(3L * quarter).mapToLong(measure).min().orElseThrow();
        assertThat(late).as("%s", samples).isLessThanOrEqualTo(early * 11 / 10);
    }

    private static Sample sample(long pid) throws IOException {
        Process histogram = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        String.valueOf(pid),
                        "GC.class_histogram")
                .start();
        String classes = new String(histogram.getInputStream().readAllBytes(), UTF_8);
        Path process = Path.of("/proc", String.valueOf(pid));
        String status = Files.readString(process.resolve("status"));
        try (Stream<Path> files = Files.list(process.resolve("fd"))) {
            return new Sample(
                    numberAfter("Total +\\d+", classes) >> 10,
                    numberAfter("VmRSS:", status),
                    numberAfter("Threads:", status),
                    files.count());
        }
    }

    private static long numberAfter(String label, String text) {
        Matcher number = Pattern.compile(label + "\\s+(\\d+)").matcher(text);
        assertThat(number.find()).as(text).isTrue();
        return Long.parseLong(number.group(1));
    }
}

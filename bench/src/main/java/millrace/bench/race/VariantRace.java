package millrace.bench.race;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import millrace.bench.contender.BuiltIn;
import millrace.bench.contender.Contender;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.Variant;
import millrace.bench.report.Heading;
import millrace.bench.report.Results;

/** Catching up under several settings or conditions, each beside a reference. */
public final class VariantRace implements RowForEachRunner {
    public static final List<String> USUAL_WORKLOADS = List.of("tpcb", "oltp", "events");

    public static final List<String> SCRIPTED_WORKLOADS = List.of("oltp", "events");

    private static final Duration DELAY = Duration.ofMillis(10);

    private final Heading heading;
    private final List<Variant> variants;
    private final Race race;
    private final boolean withBuiltIn;

    private VariantRace(
            String title, List<Variant> variants, boolean withBuiltIn, List<String> workloads, double scale) {
        this.heading = new Heading(title, "s", true);
        this.variants = variants;
        this.withBuiltIn = withBuiltIn;
        this.race = CatchUpRace.through(workloads, scale);
    }

    public static Race ofStrategies(List<String> workloads, double scale) {
        List<Variant> strategies = Stream.of(
                        "serial", "group-by-table", "net-effect", "parallel-by-table", "parallel-by-hash")
                .map(strategy -> new Variant(strategy, strategy, Duration.ZERO, false))
                .toList();
        return new VariantRace("Strategies", strategies, true, workloads, scale);
    }

    public static Race ofHardships(List<String> workloads, double scale) {
        List<Variant> hardships = List.of(
                new Variant("in step, no delay", null, Duration.ZERO, false),
                new Variant("half compensated", null, Duration.ZERO, true),
                new Variant("10 ms each way", null, DELAY, false));
        return new VariantRace("Compensation and delay", hardships, false, workloads, scale);
    }

    public static Race ofConsole(List<String> workloads, double scale) {
        List<Variant> variants =
                List.of(Variant.withOptions("no console"), Variant.withOptions("console", "--console", "0"));
        return new VariantRace("The console", variants, false, workloads, scale);
    }

    /** The scripts are in the folder. What they write and what the filter passes leaves each copy equal, so that it can be judged. */
    public static Race ofScripts(Path folder, List<String> workloads, double scale) {
        List<Variant> variants = List.of(
                Variant.with("no script", ""),
                Variant.with("empty script", "script: '" + folder.resolve("Empty.java") + "'\n"),
                Variant.with("one column rewritten", "script: '" + folder.resolve("Rewrite.java") + "'\n"),
                Variant.with(
                        "filter",
                        "tables: {'*': , 'event*': {where: \"kind != 'draft'\"}, 'items_*': {where: 'k >= 0'}}\n"));
        return new VariantRace("Scripts and filters", variants, false, workloads, scale);
    }

    @Override
    public Heading heading() {
        return heading;
    }

    @Override
    public boolean admits(Contender contender) {
        return contender instanceof Millrace || (withBuiltIn && contender instanceof BuiltIn);
    }

    /** The first to run is the reference: the built-in if it takes part, and else the first variant. */
    @Override
    public Results run(List<Contender> contenders) throws IOException, SQLException, InterruptedException {
        List<Contender> field = new ArrayList<>();
        for (Contender contender : contenders) {
            if (contender instanceof Millrace millrace) {
                variants.forEach(variant -> field.add(millrace.as(variant)));
            } else {
                field.add(0, contender);
            }
        }
        return race.run(field);
    }

    @Override
    public boolean hasMillraceFailed(Results results) {
        return variants.stream().anyMatch(variant -> results.hasFailed(variant.name()));
    }
}

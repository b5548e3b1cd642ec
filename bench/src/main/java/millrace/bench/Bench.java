package millrace.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import millrace.bench.contender.BuiltIn;
import millrace.bench.contender.Contender;
import millrace.bench.contender.Debezium;
import millrace.bench.contender.Millrace;
import millrace.bench.contender.MillracePlugin;
import millrace.bench.database.Engine;
import millrace.bench.database.Servers;
import millrace.bench.race.CatchUpRace;
import millrace.bench.race.ConsumeRace;
import millrace.bench.race.CrowdRace;
import millrace.bench.race.Dimension;
import millrace.bench.race.KindRace;
import millrace.bench.race.LatencyRace;
import millrace.bench.race.LoadRace;
import millrace.bench.race.PublishRace;
import millrace.bench.race.Race;
import millrace.bench.race.RepairRace;
import millrace.bench.race.RouteRace;
import millrace.bench.race.ScaleRace;
import millrace.bench.race.StageRace;
import millrace.bench.race.SyncRace;
import millrace.bench.race.UpkeepRace;
import millrace.bench.race.VariantRace;
import millrace.bench.race.VerifyRace;
import millrace.bench.report.Machine;
import millrace.bench.report.Results;
import millrace.bench.workload.ScriptedWorkload;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The command that {@code bench/run} starts. */
@Command(
        name = "bench/run",
        description =
                "Races Millrace beside its peers and prints the results as Markdown. With no command, runs every race but scale.",
        footer =
                "%nExits 1 if Millrace fails or makes an unequal copy. The contenders' output is kept in bench/target/runs.")
public final class Bench implements Callable<Integer> {
    private static final List<String> PEERS = List.of("built-in", "debezium", "none");

    private final Path checkout = Path.of(System.getProperty("millrace.checkout", "."));

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            scope = ScopeType.INHERIT,
            description = "Multiplies the size of every workload. Default: 1.")
    private double scale = 1;

    @Option(
            names = "--peers",
            paramLabel = "PEER",
            split = ",",
            scope = ScopeType.INHERIT,
            description = "built-in, debezium or none. Default: both.")
    private @Nullable List<String> peers;

    @Option(
            names = "--targets",
            paramLabel = "TARGET",
            split = ",",
            scope = ScopeType.INHERIT,
            description =
                    "For the races of targets, kinds, verify and scale, and for MariaDB in that of sources: postgresql, mariadb,"
                            + " sqlite, duckdb or h2. The earliest of these that is chosen comes first. Default: all, but no h2"
                            + " for sources, and only postgresql for scale.")
    private @Nullable List<String> targets;

    @Option(names = "--no-millrace", scope = ScopeType.INHERIT, description = "Races the peers alone.")
    private boolean withoutMillrace;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @CommandLine.Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    private CommandLine.Model.CommandSpec spec;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        return run(
                CatchUpRace.through(ScriptedWorkload.CATCH_UP, scale),
                VariantRace.ofStrategies(VariantRace.USUAL_WORKLOADS, scale),
                VariantRace.ofHardships(VariantRace.USUAL_WORKLOADS, scale),
                new LoadRace(scale),
                RouteRace.ofTargets(engines(), RouteRace.USUAL_WORKLOADS, scale),
                ofSources(ScriptedWorkload.ALSO_IN_MARIADB),
                new KindRace(engines(), scale),
                new VerifyRace(engines(), scale),
                new UpkeepRace(scale),
                new RepairRace(scale),
                new StageRace(VariantRace.USUAL_WORKLOADS, scale),
                ofScripts(VariantRace.SCRIPTED_WORKLOADS),
                new SyncRace(SyncRace.USUAL_WORKLOADS, scale),
                VariantRace.ofConsole(VariantRace.USUAL_WORKLOADS, scale),
                new PublishRace(new MillracePlugin(checkout), VariantRace.USUAL_WORKLOADS, scale),
                new ConsumeRace(new MillracePlugin(checkout), VariantRace.USUAL_WORKLOADS, scale),
                new CrowdRace(scale),
                new LatencyRace(scale),
                CatchUpRace.throughOneLargeTransaction(scale));
    }

    @Command(name = "catch-up", description = "Seconds to apply a backlog, from a cold start.")
    int catchUp(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(CatchUpRace.through(chosen(workloads, ScriptedWorkload.CATCH_UP), scale));
    }

    @Command(name = "strategies", description = "The same for each strategy, beside the built-in.")
    int strategies(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(VariantRace.ofStrategies(chosen(workloads, VariantRace.USUAL_WORKLOADS), scale));
    }

    @Command(name = "hardships", description = "The same with half the rows to compensate, and with 10 ms of delay.")
    int hardships(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(VariantRace.ofHardships(chosen(workloads, VariantRace.USUAL_WORKLOADS), scale));
    }

    @Command(name = "load", description = "Seconds for an initial load, indexes included.")
    int load() throws IOException, SQLException, InterruptedException {
        return run(new LoadRace(scale));
    }

    @Command(name = "targets", description = "Seconds to load and to catch up each kind of target, beside PostgreSQL.")
    int targets(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(RouteRace.ofTargets(engines(), chosen(workloads, RouteRace.USUAL_WORKLOADS), scale));
    }

    @Command(
            name = "sources",
            description = "Seconds to load and to catch up from MariaDB, and to refresh from each source with no log.")
    int sources(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        requireKnown("workload", workloads.names, ScriptedWorkload.ALSO_IN_MARIADB);
        return run(ofSources(chosen(workloads, ScriptedWorkload.ALSO_IN_MARIADB)));
    }

    private Race ofSources(List<String> workloads) {
        List<Engine> usual = List.of(Engine.POSTGRESQL, Engine.MARIADB, Engine.SQLITE, Engine.DUCKDB);
        return RouteRace.ofSources(targets == null ? usual : engines(), workloads, scale);
    }

    @Command(
            name = "kinds",
            description = "Seconds to load and to catch up each kind of table, at each kind of target.")
    int kinds() throws IOException, SQLException, InterruptedException {
        return run(new KindRace(engines(), scale));
    }

    @Command(name = "verify", description = "Seconds to verify each kind of target, beside its load.")
    int verify() throws IOException, SQLException, InterruptedException {
        return run(new VerifyRace(engines(), scale));
    }

    @Command(name = "upkeep", description = "Verify and refresh under traffic, and the other tables' lag meanwhile.")
    int upkeep() throws IOException, SQLException, InterruptedException {
        return run(new UpkeepRace(scale));
    }

    @Command(name = "repair", description = "Seconds to set changes aside, to retry them, and to repair a copy.")
    int repair() throws IOException, SQLException, InterruptedException {
        return run(new RepairRace(scale));
    }

    @Command(
            name = "stages",
            description = "Seconds to capture a backlog into a stage and to apply it, and how a stage ages.")
    int stages(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(new StageRace(chosen(workloads, VariantRace.USUAL_WORKLOADS), scale));
    }

    @Command(name = "scripts", description = "Seconds to apply a backlog through a script or a filter.")
    int scripts(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(ofScripts(chosen(workloads, VariantRace.SCRIPTED_WORKLOADS)));
    }

    @Command(name = "console", description = "Seconds to apply a backlog with and without the web console.")
    int console(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(VariantRace.ofConsole(chosen(workloads, VariantRace.USUAL_WORKLOADS), scale));
    }

    @Command(name = "crowd", description = "Seconds and memory for 30 replications in one process.")
    int crowd() throws IOException, SQLException, InterruptedException {
        return run(new CrowdRace(scale));
    }

    @Command(name = "sync", description = "Seconds for two-way sync to apply a backlog, beside the built-in's one way.")
    int sync(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(new SyncRace(chosen(workloads, SyncRace.USUAL_WORKLOADS), scale));
    }

    @Command(
            name = "from-kafka",
            description =
                    "Seconds to apply a backlog from Kafka, by the command and by the sink connector, beside Debezium's JDBC sink.")
    int fromKafka(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(
                new ConsumeRace(new MillracePlugin(checkout), chosen(workloads, VariantRace.USUAL_WORKLOADS), scale));
    }

    @Command(
            name = "to-kafka",
            description =
                    "Seconds to publish a backlog to Kafka, by the command and by the source connector, beside Debezium's connector.")
    int toKafka(@Mixin Workloads workloads) throws IOException, SQLException, InterruptedException {
        return run(
                new PublishRace(new MillracePlugin(checkout), chosen(workloads, VariantRace.USUAL_WORKLOADS), scale));
    }

    private Race ofScripts(List<String> workloads) {
        return VariantRace.ofScripts(checkout.resolve("bench/scripts").toAbsolutePath(), workloads, scale);
    }

    @Command(name = "latency", description = "Milliseconds from commit to visible, at 1,000 transactions a second.")
    int latency() throws IOException, SQLException, InterruptedException {
        return run(new LatencyRace(scale));
    }

    @Command(name = "large-transaction", description = "Seconds and memory to apply one transaction of 1.2 GB.")
    int largeTransaction() throws IOException, SQLException, InterruptedException {
        return run(CatchUpRace.throughOneLargeTransaction(scale));
    }

    @Command(name = "scale", description = "Seconds and memory for each command, beside a job ten times as large.")
    int scale(
            @Parameters(
                            paramLabel = "ROW",
                            arity = "0..*",
                            description = "tables, columns, value, backlog or load. Default: all.")
                    @Nullable
                    List<String> rows)
            throws IOException, SQLException, InterruptedException {
        List<Dimension> dimensions = byKeyword("row", rows, Dimension.values(), Dimension::keyword);
        return run(new ScaleRace(dimensions, targets == null ? List.of(Engine.POSTGRESQL) : engines(), scale));
    }

    private int run(Race... races) throws IOException, SQLException, InterruptedException {
        require(scale > 0 && Double.isFinite(scale), "--scale must be above 0");
        List<Contender> contenders = contenders();
        require(
                Stream.of(races).anyMatch(race -> contenders.stream().anyMatch(race::admits)),
                "None of the chosen contenders takes part in this race");
        printPreamble(contenders);

        boolean millraceFailed = false;
        for (Race race : races) {
            List<Contender> admitted = contenders.stream().filter(race::admits).toList();
            if (!admitted.isEmpty()) {
                Results results = race.run(admitted);
                System.out.println(race.render(results));
                millraceFailed |= race.hasMillraceFailed(results);
            }
        }
        return millraceFailed ? 1 : 0;
    }

    private List<Contender> contenders() throws IOException {
        List<String> chosen = peers == null ? PEERS : peers;
        requireKnown("peer", chosen, PEERS);
        Path workFolder = Files.createDirectories(checkout.resolve("bench/target/runs"));
        List<Contender> contenders = new ArrayList<>();
        if (!withoutMillrace) {
            Path launcher = checkout.resolve("millrace");
            require(Files.isExecutable(launcher), "There is no " + launcher + "; --no-millrace races the peers alone");
            contenders.add(new Millrace(launcher, workFolder));
        }
        if (chosen.contains("built-in")) {
            contenders.add(new BuiltIn());
        }
        if (chosen.contains("debezium")) {
            contenders.add(new Debezium(workFolder));
        }
        return contenders;
    }

    private List<Engine> engines() {
        return byKeyword("target", targets, Engine.values(), Engine::keyword);
    }

    /** With no keywords, all. */
    private <T> List<T> byKeyword(String kind, @Nullable List<String> keywords, T[] all, Function<T, String> keyword) {
        List<String> known = Stream.of(all).map(keyword).toList();
        List<String> chosen = keywords == null ? known : keywords;
        requireKnown(kind, chosen, known);
        return Stream.of(all)
                .filter(each -> chosen.contains(keyword.apply(each)))
                .toList();
    }

    private void printPreamble(List<Contender> contenders) throws IOException, InterruptedException {
        List<String> versions = new ArrayList<>();
        for (Contender contender : contenders) {
            contender.prepare().ifPresent(versions::add);
        }
        versions.add(Servers.version());
        System.out.printf("""
                - Machine: %s. Both servers and the contender share it.
                - Versions: %s.
                - Scale: %s, one run each. A figure is given only where the copy then equalled the source.
                - A ratio above 1 means that Millrace is ahead. MiB is peak resident memory (VmHWM), less shared buffers.

                """, Machine.describe(), String.join(", ", versions), scale);
    }

    private List<String> chosen(Workloads workloads, List<String> usual) {
        requireKnown("workload", workloads.names, ScriptedWorkload.CATCH_UP);
        return workloads.names.isEmpty() ? usual : workloads.names;
    }

    private void requireKnown(String kind, List<String> chosen, List<String> known) {
        chosen.forEach(name -> require(
                known.contains(name), "Unknown " + kind + " '" + name + "'; choose from " + String.join(", ", known)));
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }

    static final class Workloads {
        @Parameters(
                paramLabel = "WORKLOAD",
                arity = "0..*",
                completionCandidates = WorkloadNames.class,
                description =
                        "${COMPLETION-CANDIDATES}. Default: all for catch-up, oltp and events for targets and sources, else the first three.")
        List<String> names = new ArrayList<>();
    }

    static final class WorkloadNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return ScriptedWorkload.CATCH_UP.iterator();
        }
    }
}

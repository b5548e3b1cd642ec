package millrace.app.running;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.stream.Collectors;
import millrace.app.console.Console;
import millrace.app.console.Shutdown;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.engine.report.Reporter;
import millrace.engine.setup.Conduct;
import millrace.engine.share.Share;
import org.jspecify.annotations.Nullable;

/**
 * Runs replications side by side. One that reads a stage starts after those that fill it: once they are under way, or in a run to
 * the log's end once they have ended.
 */
public final class Jobs {
    private final List<Job> jobs = new ArrayList<>();
    private final boolean once;

    /** Looks on as replications run. */
    @FunctionalInterface
    public interface Onlooker {
        /** Returns what is to hear this one's news too. The exit status comes once it has ended. */
        Reporter meet(ReplicationSpec spec, CompletionStage<Integer> status);
    }

    public Jobs(List<Topology> topologies, Console console, boolean once) {
        this(topologies, console, once, (spec, status) -> Reporter.SILENT);
    }

    /** The onlooker meets the replications in their order. */
    public Jobs(List<Topology> topologies, Console console, boolean once, Onlooker onlooker) {
        this.once = once;
        List<Share> shares = Share.divide(topologies.stream()
                .flatMap(topology -> topology.all().stream())
                .map(spec -> spec.settings().conduct().priority())
                .toList());
        for (Topology topology : topologies) {
            for (ReplicationSpec spec : topology.all()) {
                Conduct conduct = spec.settings().conduct().within(shares.get(jobs.size()));
                String label =
                        topology.all().size() == 1 ? spec.name() : spec.target().toString();
                Console own = shares.size() == 1 ? console : console.of(label);
                CompletableFuture<Integer> status = new CompletableFuture<>();
                Job job = new Job(spec.with(spec.settings().with(conduct)), own.heardBy(onlooker.meet(spec, status)));
                Future<?> unused = job.status.thenAccept(status::complete);
                jobs.add(job);
            }
        }
    }

    /** Returns the worst exit status. */
    public int run() {
        Shutdown.guard(this::stop, this::abort);
        Map<Job, List<Job>> feeders = new LinkedHashMap<>();
        jobs.forEach(job -> feeders.put(job, feedersOf(job)));
        Map<Job, Phaser> branches = once ? branchesOfHubs() : Map.of();
        feeders.forEach((job, first) ->
                new Thread(() -> run(job, first, branches.get(job)), "millrace-replication").start());
        int worst = jobs.stream().mapToInt(job -> job.status.join()).max().orElseThrow();
        if (once) {
            jobs.stream().filter(job -> job.status.join() == 0).forEach(job -> job.prune(false));
        }
        return worst;
    }

    /** Ends each at a commit. */
    public void stop() {
        jobs.forEach(job -> job.replication.stop());
    }

    /** Ends each at once. */
    public void abort() {
        jobs.forEach(job -> job.replication.abort());
    }

    /** What has stopped any of them so far. */
    public List<Throwable> failures() {
        return jobs.stream().flatMap(job -> job.failure().stream()).toList();
    }

    private void run(Job job, List<Job> feeders, @Nullable Phaser branches) {
        for (Job feeder : feeders) {
            if (once) {
                feeder.status.join();
            } else {
                feeder.replication.awaitUnderWay();
            }
        }
        job.run(once, branches);
    }

    /** Where the two-way ones meet that share their hub. */
    private Map<Job, Phaser> branchesOfHubs() {
        Map<Job, Phaser> meetings = new HashMap<>();
        jobs.stream()
                .filter(job -> job.spec.settings().conduct().syncs())
                .collect(Collectors.groupingBy(job -> job.spec.source().address()))
                .values()
                .stream()
                .filter(branches -> branches.size() > 1)
                .forEach(branches -> {
                    Phaser all = new Phaser(branches.size());
                    branches.forEach(job -> meetings.put(job, all));
                });
        return meetings;
    }

    /** Those that write to its stage, except any that wait for it in turn. */
    private List<Job> feedersOf(Job job) {
        return jobs.stream()
                .filter(other -> feeds(other, job) && !leadsTo(job, other, new HashSet<>()))
                .toList();
    }

    private boolean leadsTo(Job from, Job to, Set<Job> seen) {
        return from.equals(to)
                || (seen.add(from) && jobs.stream().anyMatch(next -> feeds(from, next) && leadsTo(next, to, seen)));
    }

    private static boolean feeds(Job feeder, Job job) {
        return job.spec.source().isStage()
                && feeder.spec.target().address().equals(job.spec.source().address())
                && feeder.spec.settings().tables().derives();
    }
}

package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import millrace.sandbox.DatabaseServer;
import millrace.sandbox.Relay;
import millrace.testkit.Eventually;
import millrace.testkit.Product;
import org.awaitility.Awaitility;

/**
 * Inflicts seeded faults on a rig while its bank works. Each copy has to balance whenever it is looked at, to go on after every fault,
 * and to end equal. Only a fault that loses data or fills a disk may stop a run, with an error whose remedy then has to work.
 */
final class Campaign {
    enum Fault {
        KILL,
        SECOND_PROCESS,
        CRASH,
        CUT,
        FREEZE,
        HALF_OPEN,
        FULL_DISK,
        RESTORE,
        PROMOTE
    }

    /** Longer than any time-out of Millrace's. */
    private static final Duration LONG_FREEZE = Duration.ofSeconds(70);

    private final Rig rig;
    private final Random random;
    private final boolean patient;
    private final Map<Fault, Integer> tally = new EnumMap<>(Fault.class);
    private final List<String> story = new ArrayList<>();
    private Operator operator;
    private Auditor auditor;

    /** A {@code patient} one also waits out time-outs and keep-alives. */
    Campaign(Rig rig, long seed, boolean patient) {
        this.rig = rig;
        this.random = new Random(seed);
        this.patient = patient;
    }

    /** Kills the first load, and then lets it finish. */
    void load() {
        rig.bank.rushFor(Duration.ofSeconds(2));
        Product.Running loading = rig.product.start("run", rig.files.get(0));
        loading.awaitOutput("Loading");
        loading.kill();
        rig.files.forEach(file -> rig.product.must("run", file, "--once"));
    }

    /** Takes each kind that the rig allows in turn, and returns a line that counts them. */
    String inflict(List<Fault> kinds, int count) {
        operator = new Operator(rig.product, rig.files);
        try (Auditor watching = new Auditor(rig.copies, Duration.ofMillis(200))) {
            auditor = watching;
            List<Fault> turn =
                    new ArrayList<>(kinds.stream().filter(this::isPossible).toList());
            for (int number = 0; number < count; number++) {
                if (number % turn.size() == 0) {
                    Collections.shuffle(turn, random);
                }
                awaitProgress();
                rig.bank.rushFor(Duration.ofSeconds(2));
                pause(1_000);
                inflict(turn.get(number % turn.size()));
            }
            awaitProgress();
            finish();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("after " + story + ":\n" + e.getMessage() + "\n" + operator.output(), e);
        }
        return tally + ", clear stops: " + operator.stops();
    }

    private boolean isPossible(Fault fault) {
        return fault != Fault.FULL_DISK || (rig.disk != null && rig.disk.canFill());
    }

    private void inflict(Fault fault) {
        String file = any(rig.files);
        Site site = any(rig.sites.stream().filter(Site::isServer).toList());
        story.add(fault + " "
                + (fault == Fault.KILL || fault == Fault.SECOND_PROCESS ? file : "site " + rig.sites.indexOf(site)));
        tally.merge(fault, 1, Integer::sum);
        switch (fault) {
            case KILL -> {
                operator.kill(file);
                operator.start(file);
            }
            case SECOND_PROCESS -> operator.handOver(file, () -> pause(1_500));
            case CRASH -> {
                site.server().crash();
                site.server().start();
            }
            case CUT -> site.relay().cut();
            case FREEZE -> {
                Duration time = patient && random.nextInt(20) == 0 ? LONG_FREEZE : upTo(1_500);
                site.relay().freeze(time);
                sleep(time);
            }
            case HALF_OPEN ->
                site.relay().leaveHalfOpen(any(List.of(Relay.End.values())), upTo(patient ? 20_000 : 1_500));
            case FULL_DISK -> fillDisk();
            case RESTORE -> loseLatest(() -> restore(site.server()));
            case PROMOTE -> loseLatest(() -> site.server().failOver(() -> pause(1_000)));
        }
    }

    private void fillDisk() {
        rig.disk.fill();
        pause(6_000);
        rig.disk.free();
        level(() -> operator.mend("(?i)disk|space", file -> {}));
    }

    /** Half of the time no process sees the server until it has written more than it lost. */
    private void restore(DatabaseServer server) {
        Path backup = server.backUp();
        awaitProgress();
        boolean unseen = random.nextBoolean();
        if (unseen) {
            rig.files.forEach(operator::kill);
        }
        server.restore(backup);
        if (unseen) {
            story.add("unseen");
            rig.bank.transferAtOnce();
            rig.files.forEach(operator::start);
        }
    }

    private void loseLatest(Runnable fault) {
        auditor.lookAwayDuring(() -> {
            fault.run();
            // Equal rows prove nothing while they may be from before the fault, or from before a refresh of a tier
            // above.
            rig.bank.transferAtOnce();
            int stops;
            do {
                stops = operator.stops();
                rig.bank.transferOnce();
                level(() -> operator.mend("millrace refresh", file -> rig.product.must("refresh", file, "--all")));
            } while (operator.stops() > stops);
        });
    }

    /** Holds the bank until every copy is equal to it. */
    private void level(Runnable attend) {
        rig.bank.holdDuring(() -> Eventually.holds(() -> {
            attend.run();
            rig.copies.forEach(copy -> rig.bank.assertCopiedTo(copy.database()));
        }));
    }

    private void awaitProgress() {
        String count = "SELECT count(*) FROM ledger";
        for (Rig.Copy copy : rig.copies) {
            List<String> before = copy.database().sql(count);
            Eventually.holds(() -> {
                if (copy.database().sql(count).equals(before)) {
                    assertThat(operator.hasStopped())
                            .as("progress at " + copy.database().engine())
                            .isTrue();
                }
            });
        }
        assertThat(operator.hasStopped()).as("a stop").isFalse();
        auditor.assertBalanced();
    }

    private void finish() {
        rig.bank.stop();
        rig.files.forEach(file -> rig.product.must("run", file, "--once"));
        operator.stopAll();
        auditor.assertBalanced();
        rig.copies.forEach(copy -> rig.bank.assertCopiedTo(copy.database()));
        rig.files.forEach(file -> assertThat(rig.product.must("status", file, "--json"))
                .doesNotContainPattern("\"compensated\":\\{[^}]*[1-9]"));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Duration upTo(int millis) {
        return Duration.ofMillis(random.nextInt(millis));
    }

    private void pause(int mostMillis) {
        sleep(upTo(mostMillis));
    }

    private static void sleep(Duration time) {
        Awaitility.await().pollDelay(time).forever().until(() -> true);
    }
}

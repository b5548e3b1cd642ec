package millrace.kafka.outlet;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.kafka.Cluster;
import millrace.kafka.Topics;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** A cluster's own topics, as an outlet. */
public final class BrokerOutlet implements Outlet {
    /** The address's options that are no settings of a client. */
    public static final Set<String> OPTIONS = Set.of("partitions", "replicas");

    private static final Duration IDENTIFY_EVERY = Duration.ofSeconds(5);

    private final Cluster cluster;
    private final Topics topics;
    private final OwnTopics ownTopics;
    private final TopicReader reader;
    private final ControlTopic control;
    private final Lease lease;
    private final ControlWatch watch;
    private final Incarnations incarnations;

    private long identifiedNanos = System.nanoTime();
    private volatile @Nullable Transactions transactions;

    /** Connects. */
    public BrokerOutlet(Cluster cluster, String replication) {
        this.cluster = cluster;
        OwnTopics.Options options = OwnTopics.Options.of(cluster);
        this.topics = new Topics(cluster, Map.of("retry.backoff.ms", "10"));
        this.ownTopics = new OwnTopics(topics, options);
        this.reader = new TopicReader(cluster);
        this.control = controlTopic(ControlTopic.nameOf(cluster.topicPrefix(), replication));
        this.lease = new Lease(control);
        this.watch = new ControlWatch(ownTopics, control.name(), this::abandon);
        this.incarnations = new Incarnations(names -> watch.during(() -> ownTopics.ids(names)));
    }

    @Override
    public String identity() {
        return topics.identity();
    }

    @Override
    public Map<String, String> state() {
        return watch.during(() -> control.state(transactions != null));
    }

    @Override
    public Map<String, Map<String, String>> neighbours(Set<String> tableTopics) {
        return watch.during(() -> readNeighbours(tableTopics));
    }

    private Map<String, Map<String, String>> readNeighbours(Set<String> tableTopics) {
        List<String> names = topics.startingWith(ControlTopic.START).stream()
                .filter(name -> !name.equals(control.name())
                        && tableTopics.stream().anyMatch(topic -> ControlTopic.mayHave(name, topic)))
                .toList();
        return topics.describe(names).stream()
                .filter(ControlTopic::hasItsPartitions)
                .collect(Collectors.toMap(TopicDescription::name, found -> {
                    try (ControlTopic other = controlTopic(found.name())) {
                        return other.state(false);
                    }
                }));
    }

    private ControlTopic controlTopic(String name) {
        return new ControlTopic(cluster, topics, ownTopics, reader, name);
    }

    @Override
    public Map<String, String> notes() {
        Map<String, String> notes = watch.during(lease::confirmedNotes);
        if (transactions != null && System.nanoTime() - identifiedNanos > IDENTIFY_EVERY.toNanos()) {
            identifiedNanos = System.nanoTime();
            incarnations.confirmSame();
        }
        return notes;
    }

    @Override
    public void note(Map<String, @Nullable String> changes) {
        watch.during(() -> control.note(changes));
    }

    @Override
    public boolean isOwned() {
        return watch.during(lease::isHeld);
    }

    @Override
    public @Nullable Sender claim() {
        return lease.acquire() ? seize() : null;
    }

    @Override
    public Sender seize() {
        control.setUp();
        control.confirmCompacted();
        watch.begin();
        watch.during(lease::displaceOthers);
        Transactions own = new Transactions(cluster, control, watch);
        transactions = own;
        own.fence();
        return own;
    }

    @Override
    public Map<String, String> incarnations(Set<String> names) {
        return incarnations.tell(names);
    }

    @Override
    public void create(String topic) {
        watch.during(() -> ownTopics.create(topic));
    }

    @Override
    public boolean holdsRecords(String topic) {
        return watch.during(() -> topics.describe(Set.of(topic)).stream()
                .flatMap(found -> Topics.partitionsOf(found).stream())
                .anyMatch(partition -> topics.start(partition) > 0
                        || !reader.read(
                                partition, 0, topics.end(partition, IsolationLevel.READ_COMMITTED), record -> false)));
    }

    @Override
    public void close() {
        watch.close();
        Optional.ofNullable(transactions).ifPresent(Transactions::close);
        lease.release();
        control.close();
        reader.close();
        topics.close();
    }

    /** Sends no last note, for which a broker would create the control topic anew. */
    private void abandon() {
        control.close();
        close();
    }
}

package millrace.kafka.outlet;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.kafka.Cluster;
import millrace.kafka.Topics;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;

/** Creates topics as the address asks, and tells each from an earlier one of its name. */
final class OwnTopics {

    private final Topics topics;
    private final Options options;
    private final Map<String, Creation> created = new ConcurrentHashMap<>();

    private record Creation(String id, long nanos) {
        boolean isSpreading() {
            return System.nanoTime() - nanos < Topics.SPREADING.toNanos();
        }
    }

    /** What an address says of new topics. */
    record Options(int partitions, Optional<Short> replicas) {
        static Options of(Cluster cluster) {
            return new Options(
                    number(cluster, "partitions").orElse(1),
                    number(cluster, "replicas").map(Integer::shortValue));
        }

        private static Optional<Integer> number(Cluster cluster, String option) {
            return cluster.option(option).map(text -> {
                if (!text.matches("[1-9]\\d{0,3}")) {
                    throw ReplicationException.stop(new Problem(
                            null,
                            "the option " + option + " of " + cluster + " is no number from 1 to 9999",
                            "mend it"));
                }
                return Integer.valueOf(text);
            });
        }
    }

    OwnTopics(Topics topics, Options options) {
        this.topics = topics;
        this.options = options;
    }

    /** By name, for those that exist. */
    Map<String, String> ids(Set<String> names) {
        Map<String, String> ids = new HashMap<>(topics.ids(names));
        created.forEach((name, creation) -> {
            if (names.contains(name) && creation.isSpreading()) {
                ids.putIfAbsent(name, creation.id());
            }
        });
        return ids;
    }

    /** As the brokers have it, so that a new topic is missed too, once they have had their time to learn of it. */
    @Nullable
    String confirmedId(String name) {
        Creation creation = created.get(name);
        while (true) {
            boolean spreading = creation != null && creation.isSpreading();
            String id = topics.ids(Set.of(name)).get(name);
            if (id != null || !spreading) {
                return id;
            }
            LockSupport.parkNanos(Topics.SPREADING.toNanos() / 100);
        }
    }

    /** For a table. */
    void create(String name) {
        create(name, options.partitions(), Map.of());
    }

    /** Leaves one that exists as it is. */
    void create(String name, int partitions, Map<String, String> settings) {
        topics.create(new NewTopic(name, Optional.of(partitions), options.replicas()).configs(settings))
                .ifPresent(id -> created.put(name, new Creation(id, System.nanoTime())));
    }

    boolean isNew(String name) {
        return created.containsKey(name);
    }
}

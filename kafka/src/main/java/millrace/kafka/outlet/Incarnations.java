package millrace.kafka.outlet;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import millrace.api.connector.ReplicationException;

/**
 * Remembers each topic as the engine was last told it. A broker creates a deleted topic anew for the next record, and the producer goes on
 * in that without a word.
 */
public final class Incarnations {
    private final Function<Set<String>, Map<String, String>> lookUp;
    private final Map<String, String> told = new ConcurrentHashMap<>();

    /** The function gives the present {@linkplain Outlet#incarnations incarnations}. */
    public Incarnations(Function<Set<String>, Map<String, String>> lookUp) {
        this.lookUp = lookUp;
    }

    public Map<String, String> tell(Set<String> topics) {
        Map<String, String> found = lookUp.apply(topics);
        told.putAll(found);
        return found;
    }

    /** Has the engine set up again if a topic is no longer the one that it was told. */
    public void confirmSame() {
        lookUp.apply(Set.copyOf(told.keySet())).forEach((topic, present) -> {
            if (!present.equals(told.get(topic))) {
                throw ReplicationException.retry("the topic " + topic + " was deleted and created again");
            }
        });
    }
}

package millrace.kafka;

import java.util.Set;
import millrace.api.connector.Address;
import millrace.api.connector.Connector;
import millrace.api.connector.Needs;
import millrace.api.source.Source;
import millrace.api.target.Target;
import millrace.kafka.source.KafkaSource;
import millrace.kafka.target.KafkaTarget;

/** Serves {@code kafka://host:port/topic-prefix}. Every command loads this class, so it names none of Kafka's. */
public final class KafkaConnector implements Connector {
    @Override
    public Set<String> prefixes() {
        return Set.of("kafka://");
    }

    @Override
    public Set<String> fileOptions() {
        return Set.of("ssl.truststore.location", "ssl.keystore.location");
    }

    @Override
    public boolean servesMany() {
        return true;
    }

    @Override
    public Source source(Address address, Needs needs) {
        return KafkaSource.of(address, needs);
    }

    @Override
    public Target target(Address address, String replication) {
        return target(address, replication, address);
    }

    @Override
    public Target target(Address address, String replication, Address source) {
        return KafkaTarget.open(address, replication, source);
    }
}

package millrace.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Set;
import millrace.api.connector.Address;
import millrace.api.connector.ReplicationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterTest {
    @Test
    void optionsPassThroughOverTheDefaults() {
        Cluster cluster = cluster("kafka://ann:a\"b@one,two:1/shop?linger.ms=7&sasl.mechanism=SCRAM-SHA-512&own=3");

        assertThat(cluster.option("own")).contains("3");
        assertThat(cluster.settings(Map.of("linger.ms", "1", "batch.size", "2"), Map.of()))
                .containsAllEntriesOf(
                        Map.of(
                                "bootstrap.servers", "one:9092,two:1",
                                "linger.ms", "7",
                                "batch.size", "2",
                                "security.protocol", "SASL_SSL",
                                "sasl.jaas.config",
                                        "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"ann\" password=\"a\\\"b\";"))
                .doesNotContainKey("own");
    }

    @ParameterizedTest
    @CsvSource({
        "/, topic prefix",
        "/a b, topic prefix",
        "/shop?acks=1, sets acks",
        "/shop?transactional.id=x, sets transactional.id",
        "/shop?isolation.level=read_uncommitted, sets isolation.level",
        "/shop?linger=1, know: linger",
        "/shop?ssl.key.password=a&hunter2=b, clients know",
        "/shop?security.protocol=SASL_PLAINTEXT&sasl.jaas.config=m required hunter2;, sasl.jaas.config",
        "/shop?security.protocol=SASL_PLAINTEXT&sasl.jaas.config=m hunter2;, sasl.jaas.config"
    })
    void aWrongAddressIsRefusedAndShowsNoSecret(String rest, String message) {
        assertThatThrownBy(() -> cluster("kafka://127.0.0.1:1" + rest).admin(Map.of()))
                .isInstanceOf(ReplicationException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    private static Cluster cluster(String address) {
        return new Cluster(Address.parse(address), Set.of("own"));
    }
}

package millrace.kafka;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import millrace.api.connector.Address;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;

/** Opens each kind of client against a socket that never answers. The build archives the classes that this loads, for a quicker start. */
public final class Rehearsal {
    private static final Duration MOMENT = Duration.ofMillis(200);

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 0, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            Cluster cluster =
                    new Cluster(Address.parse("kafka://127.0.0.1:" + silent.getLocalPort() + "/rehearsal"), Set.of());
            Admin admin = cluster.admin(Map.of());
            Producer<byte[], byte[]> producer = cluster.producer(Map.of());
            Consumer<byte[], byte[]> consumer = cluster.consumer(Map.of());
            consumer.assign(Set.of(new TopicPartition("rehearsal", 0)));
            consumer.poll(MOMENT);
            consumer.close(CloseOptions.timeout(Duration.ZERO));
            producer.close(Duration.ZERO);
            admin.close(Duration.ZERO);
        }
    }
}

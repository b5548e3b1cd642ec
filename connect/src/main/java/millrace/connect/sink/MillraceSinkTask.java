package millrace.connect.sink;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import millrace.connect.Shell;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Lane} for each partition that Connect gives it, and steers Connect's consumer as they ask. */
public final class MillraceSinkTask extends SinkTask {
    /** The consumer can be steered only between its polls, so those are kept short, and shorter while a lane is about to have room. */
    private static final long POLL_MILLIS = 100;

    private static final long BUSY_POLL_MILLIS = 5;

    /** For the units of work of all its lanes together. */
    private static final long UNIT_BYTES = 64 << 20;

    private static final long LEAST_UNIT_BYTES = 2 << 20;

    private final Map<TopicPartition, Lane> lanes = new HashMap<>();
    private @Nullable SinkSettings settings;

    @Override
    public String version() {
        return Shell.VERSION;
    }

    @Override
    public void start(Map<String, String> given) {
        settings = SinkSettings.of(given);
        context.timeout(POLL_MILLIS);
    }

    @Override
    public void open(Collection<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            long bytes = Math.max(LEAST_UNIT_BYTES, UNIT_BYTES / (lanes.size() + partitions.size()));
            context.pause(partition);
            lanes.computeIfAbsent(partition, unused -> Lane.start(requireNonNull(settings), partition, bytes));
        }
    }

    @Override
    public void put(Collection<SinkRecord> records) {
        for (SinkRecord record : records) {
            Lane lane = lanes.get(new TopicPartition(record.topic(), record.kafkaPartition()));
            if (lane != null) {
                lane.inbox.add(record);
            }
        }
        boolean busy = false;
        for (Lane lane : lanes.values()) {
            lane.requireRunning();
            busy |= lane.inbox.steer(context);
        }
        context.timeout(busy ? BUSY_POLL_MILLIS : POLL_MILLIS);
    }

    /** The group's offsets are only for those who watch its lag. */
    @Override
    public Map<TopicPartition, OffsetAndMetadata> preCommit(Map<TopicPartition, OffsetAndMetadata> consumed) {
        Map<TopicPartition, OffsetAndMetadata> applied = new HashMap<>();
        consumed.forEach((partition, offset) -> {
            Lane lane = lanes.get(partition);
            if (lane != null) {
                lane.inbox
                        .applied()
                        .ifPresent(
                                end -> applied.put(partition, new OffsetAndMetadata(Math.min(end, offset.offset()))));
            }
        });
        return applied;
    }

    @Override
    public void close(Collection<TopicPartition> partitions) {
        List<Lane> closed =
                partitions.stream().map(lanes::remove).filter(Objects::nonNull).toList();
        closed.forEach(Lane::abort);
        closed.forEach(Lane::awaitEnd);
    }

    @Override
    public void stop() {
        close(List.copyOf(lanes.keySet()));
    }
}

package millrace.kafka.target;

import java.util.List;
import java.util.Map;
import millrace.api.data.TableName;
import millrace.api.sync.Settlement;
import millrace.api.sync.SyncTables;
import org.jspecify.annotations.Nullable;

/** Topics have never been a side of sync, and refuse to become one. */
final class OneWay implements SyncTables {
    @Override
    public void expectLocalWrites() {
        throw KafkaTarget.noCopies();
    }

    @Override
    public void join(String id, boolean asHub) {
        throw KafkaTarget.noCopies();
    }

    @Override
    public @Nullable String seen(String id) {
        return null;
    }

    @Override
    public void see(String position) {
        throw KafkaTarget.noCopies();
    }

    @Override
    public List<Settlement> conflicts(String id, int most) {
        return List.of();
    }

    @Override
    public Map<TableName, Long> countConflicts(String id) {
        return Map.of();
    }

    @Override
    public void leave(String id) {}
}

package millrace.connect.sink;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import millrace.connect.Shell;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Applies topics of Debezium's envelopes to a database, exactly once. */
public final class MillraceSinkConnector extends SinkConnector {
    private Map<String, String> settings = Map.of();

    @Override
    public String version() {
        return Shell.VERSION;
    }

    @Override
    public ConfigDef config() {
        return SinkSettings.KEYS;
    }

    @Override
    public Config validate(Map<String, String> given) {
        return Shell.judge(SinkSettings.KEYS, given, SinkSettings.faults(given));
    }

    @Override
    public void start(Map<String, String> given) {
        settings = Map.copyOf(given);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return MillraceSinkTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int mostTasks) {
        return Collections.nCopies(mostTasks, settings);
    }

    @Override
    public void stop() {}
}

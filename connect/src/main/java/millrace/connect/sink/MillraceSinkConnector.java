package millrace.connect.sink;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;

/** Applies topics of Debezium's envelopes to a database, exactly once. */
public final class MillraceSinkConnector extends SinkConnector {
    static final String VERSION =
            requireNonNullElse(MillraceSinkConnector.class.getPackage().getImplementationVersion(), "dev");

    private Map<String, String> settings = Map.of();

    @Override
    public String version() {
        return VERSION;
    }

    @Override
    public ConfigDef config() {
        return SinkSettings.KEYS;
    }

    @Override
    public Config validate(Map<String, String> given) {
        Map<String, ConfigValue> values = new HashMap<>(SinkSettings.KEYS.validateAll(given));
        SinkSettings.faults(given)
                .forEach((key, fault) ->
                        values.computeIfAbsent(key, ConfigValue::new).addErrorMessage(fault));
        return new Config(new ArrayList<>(values.values()));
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

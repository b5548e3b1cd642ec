package millrace.connect.source;

import java.util.List;
import java.util.Map;
import millrace.connect.Shell;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.source.ConnectorTransactionBoundaries;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;

/** Publishes a database's changes in Debezium's envelope, exactly once. */
public final class MillraceSourceConnector extends SourceConnector {
    private Map<String, String> settings = Map.of();

    @Override
    public String version() {
        return Shell.VERSION;
    }

    @Override
    public ConfigDef config() {
        return SourceSettings.KEYS;
    }

    @Override
    public Config validate(Map<String, String> given) {
        return Shell.judge(SourceSettings.KEYS, given, SourceSettings.faults(given));
    }

    @Override
    public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
        return ExactlyOnceSupport.SUPPORTED;
    }

    @Override
    public ConnectorTransactionBoundaries canDefineTransactionBoundaries(Map<String, String> given) {
        return ConnectorTransactionBoundaries.SUPPORTED;
    }

    @Override
    public void start(Map<String, String> given) {
        settings = Map.copyOf(given);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return MillraceSourceTask.class;
    }

    /** A log has one reader. */
    @Override
    public List<Map<String, String>> taskConfigs(int mostTasks) {
        return List.of(settings);
    }

    @Override
    public void stop() {}
}

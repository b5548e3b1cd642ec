package millrace.connect;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;

/** What both connectors ask of Connect: that records pass as they are. Faults are messages by the settings' keys. */
public final class Shell {
    public static final String VERSION =
            requireNonNullElse(Shell.class.getPackage().getImplementationVersion(), "dev");

    private static final String AS_THEY_ARE = "org.apache.kafka.connect.converters.ByteArrayConverter";

    private Shell() {}

    /** A task cannot see its worker's settings, so the connector's own have to say these, and those that it has {@code required}. */
    public static Map<String, String> faults(Map<String, String> given, Map<String, String> required) {
        Map<String, String> all = new HashMap<>(required);
        all.putAll(Map.of("key.converter", AS_THEY_ARE, "value.converter", AS_THEY_ARE));
        Map<String, String> faults = new HashMap<>();
        all.forEach((key, value) -> {
            if (!value.equals(given.get(key))) {
                faults.put(key, "set " + key + " to " + value);
            }
        });
        if (!given.getOrDefault("transforms", "").isBlank()) {
            faults.put("transforms", "take out transforms, since every record has to arrive as it is");
        }
        if (!given.getOrDefault("errors.tolerance", "none").equals("none")) {
            faults.put("errors.tolerance", "take out errors.tolerance, which would lose records");
        }
        return faults;
    }

    public static void confirmNone(Map<String, String> faults) {
        if (!faults.isEmpty()) {
            throw new ConfigException(String.join("; ", faults.values()));
        }
    }

    /** Adds the faults to what the keys' own definitions find. */
    public static Config judge(ConfigDef keys, Map<String, String> given, Map<String, String> faults) {
        Map<String, ConfigValue> values = new HashMap<>(keys.validateAll(given));
        faults.forEach(
                (key, fault) -> values.computeIfAbsent(key, ConfigValue::new).addErrorMessage(fault));
        return new Config(new ArrayList<>(values.values()));
    }
}

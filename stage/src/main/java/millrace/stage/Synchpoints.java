package millrace.stage;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Position;
import millrace.api.data.Sequence;

/** A place in a stage: a sequence for each {@linkplain Feed#group group} of feeds. A group that it lacks stands at zero. */
record Synchpoints(Map<String, Sequence> groups) implements Position {
    private static final String START = "start";
    private static final Pattern GROUP = Pattern.compile("(\\w+):(\\p{XDigit}{32})");

    static Synchpoints parse(String stored) {
        Map<String, Sequence> groups = new HashMap<>();
        for (String each : stored.equals(START) ? new String[0] : stored.split(",", -1)) {
            Matcher group = GROUP.matcher(each);
            if (!group.matches()) {
                throw ReplicationException.stop(Problem.ofOtherSource("a stage"));
            }
            groups.put(group.group(1), Sequence.of(HexFormat.of().parseHex(group.group(2))));
        }
        return new Synchpoints(groups);
    }

    Sequence of(String group) {
        return groups.getOrDefault(group, Sequence.ZERO);
    }

    Synchpoints with(String group, Sequence sequence) {
        if (groups.size() == 1 && groups.containsKey(group)) {
            return new Synchpoints(Map.of(group, sequence));
        }
        Map<String, Sequence> moved = new HashMap<>(groups);
        moved.put(group, sequence);
        return new Synchpoints(moved);
    }

    @Override
    public boolean covers(Position other) {
        for (Map.Entry<String, Sequence> group : ((Synchpoints) other).groups.entrySet()) {
            if (group.getValue().isAfter(of(group.getKey()))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return groups.isEmpty()
                ? START
                : new TreeMap<>(groups)
                        .entrySet().stream()
                                .map(group -> group.getKey() + ":" + group.getValue())
                                .collect(joining(","));
    }
}

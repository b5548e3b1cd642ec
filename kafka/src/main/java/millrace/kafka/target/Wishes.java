package millrace.kafka.target;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import millrace.api.data.TableName;
import millrace.api.target.Pause;
import millrace.api.target.Requests;
import millrace.api.target.TableProgress.Phase;
import org.jspecify.annotations.Nullable;

/** What commands ask of the owner, and what it answers, among an outlet's notes. No note has two writers that could undo each other. */
record Wishes(Map<String, String> notes) {
    /** Each pause has an id of its own, which is also the replication's if it has never run. */
    static final String PAUSE = "pause";

    /** The pause that the owner has confirmed. */
    static final String HELD = "held";

    static final String START_OVER = "start-over";
    static final String ERROR = "error";
    private static final String ASKED = "asked";

    static String requestFor(TableName table) {
        return Entries.key(ASKED, table);
    }

    @Nullable
    String pauseId() {
        return notes.get(PAUSE);
    }

    Pause pause() {
        String id = pauseId();
        return id == null ? Pause.NONE : id.equals(notes.get(HELD)) ? Pause.HELD : Pause.ASKED;
    }

    @Nullable
    String error() {
        return notes.get(ERROR);
    }

    Requests requests(Predicate<TableName> known) {
        Map<TableName, Phase> tables = Entries.ofKind(ASKED, notes, Phase::valueOf);
        tables.keySet().removeIf(known.negate());
        return new Requests(tables, notes.containsKey(START_OVER));
    }

    /** The changes that remove those of these notes that there are. */
    Map<String, @Nullable String> without(Collection<String> keys) {
        Map<String, @Nullable String> changes = new HashMap<>();
        keys.stream().filter(notes::containsKey).forEach(key -> changes.put(key, null));
        return changes;
    }
}

package millrace.app.file;

import java.util.ArrayList;
import java.util.List;

/**
 * A key of the replication file. The reader and the JSON Schema know no other list of them, so the two cannot disagree.
 *
 * @param name in lower case, with hyphens
 * @param meaning what an editor shows for it
 */
record Key<T>(String name, Form<T> form, String meaning) {
    @SafeVarargs
    static List<Key<?>> all(List<Key<?>>... groups) {
        List<Key<?>> all = new ArrayList<>();
        for (List<Key<?>> group : groups) {
            all.addAll(group);
        }
        return List.copyOf(all);
    }
}

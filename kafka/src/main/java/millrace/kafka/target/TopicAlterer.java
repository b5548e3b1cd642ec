package millrace.kafka.target;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import millrace.api.data.Edit;
import millrace.api.data.TableName;
import millrace.api.source.Definition;
import millrace.api.target.Alterer;
import millrace.api.target.Destination;
import millrace.api.target.TableProgress;
import millrace.kafka.envelope.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Each record carries its schema, so a topic needs no altering. What is left is to judge whether a consumer that follows those schemas
 * keeps right rows. If not, the table is sent again.
 */
final class TopicAlterer implements Alterer {
    private final Publisher publisher;
    private @Nullable Map<String, String> defaults;
    private @Nullable Set<String> dropped;

    TopicAlterer(Publisher publisher) {
        this.publisher = publisher;
    }

    @Override
    public boolean undoesDdl() {
        return true;
    }

    @Override
    public List<String> prepareTypes(Definition definition, List<Edit> edits) {
        return List.of();
    }

    /** A topic cannot be renamed. The engine finds none of the new name, and loads the table into one. */
    @Override
    public void rename(String formerName, Destination destination) {}

    @Override
    public boolean canKeepRows(Rework rework) {
        return rework.edits().stream().allMatch(edit -> keepsRows(edit, rework));
    }

    @Override
    public void alter(Rework rework, boolean keepRows) {
        Map<String, String> kept = new TreeMap<>(keepRows ? storedDefaults(rework) : Map.of());
        for (Edit edit : keepRows ? rework.edits() : List.<Edit>of()) {
            if (edit instanceof Edit.DropColumn drop) {
                kept.remove(drop.name());
            } else if (edit instanceof Edit.AddColumn add) {
                defaultOf(add, rework).ifPresent(value -> kept.put(add.name(), value));
            }
        }
        defaults = kept;
        dropped = keepRows ? goneNames(rework) : Set.of();
    }

    /** The reload that follows begins with a truncation. */
    @Override
    public void clear(Destination destination) {}

    @Override
    public void drop(Rework rework) {}

    @Override
    public void commit(TableName former, TableName table, TableProgress state) {
        publisher.commit(changes -> {
            changes.rename(former, table);
            changes.table(table, state);
            Optional.ofNullable(defaults).ifPresent(altered -> changes.defaults(table, altered));
            Optional.ofNullable(dropped).ifPresent(columns -> changes.droppedColumns(table, columns));
        });
    }

    @Override
    public void close() {}

    private boolean keepsRows(Edit edit, Rework rework) {
        Destination destination = rework.destination();
        if (edit instanceof Edit.AddColumn add) {
            // A consumer may have seen no record without the former column, or never drop one.
            Set<String> gone = goneNames(rework);
            return !gone.contains(destination.mapping().nameOf(add.name()))
                    && !gone.contains(add.name())
                    && (add.fill() == null || defaultOf(add, rework).isPresent());
        } else if (edit instanceof Edit.Retype retype) {
            // A key's schema is part of its bytes.
            return !storedDefaults(rework).containsKey(retype.name())
                    && !destination.table().namesOf(destination.key()).contains(retype.name());
        } else if (edit instanceof Edit.AllowNull allow) {
            return !storedDefaults(rework).containsKey(allow.name());
        }
        return !(edit instanceof Edit.Rekey || edit instanceof Edit.RenameColumn || edit instanceof Edit.RenameLabel);
    }

    private static Optional<String> defaultOf(Edit.AddColumn add, Rework rework) {
        return Optional.ofNullable(add.fill())
                .flatMap(fill -> Layout.defaultOf(rework.destination().mapping(), add.name(), fill));
    }

    /** Those of the columns that were dropped since the table was last sent, at the source and in the records. */
    private Set<String> goneNames(Rework rework) {
        Set<String> gone = new HashSet<>(
                publisher.state.droppedColumns(rework.destination().table().name()));
        gone.addAll(Edit.dropped(rework.edits()));
        gone.addAll(rework.droppedNames());
        return gone;
    }

    private Map<String, String> storedDefaults(Rework rework) {
        return publisher.state.defaults(rework.destination().table().name());
    }
}

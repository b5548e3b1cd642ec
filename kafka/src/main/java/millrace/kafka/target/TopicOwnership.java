package millrace.kafka.target;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Bookmark;
import millrace.api.data.TableName;
import millrace.api.target.Alterer;
import millrace.api.target.Applier;
import millrace.api.target.Destination;
import millrace.api.target.History;
import millrace.api.target.Loader;
import millrace.api.target.Ownership;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.RefusedRows;
import millrace.api.target.RowFetcher;
import millrace.api.target.TableProgress;
import millrace.api.target.Term;
import millrace.kafka.outlet.Outlet;
import org.jspecify.annotations.Nullable;

/** The owner's writes. Kafka checks the epoch: it commits nothing for a producer that has been fenced off. */
final class TopicOwnership implements Ownership {
    private final Outlet outlet;
    private final Term term;
    private final Publisher publisher;

    TopicOwnership(Outlet outlet, Term term, Publisher publisher) {
        this.outlet = outlet;
        this.term = term;
        this.publisher = publisher;
    }

    @Override
    public Term term() {
        return term;
    }

    @Override
    public Progress progress() {
        return publisher.state.progress(term.id(), wishes(), true);
    }

    @Override
    public void save(Bookmark bookmark) {
        publisher.commit(changes -> changes.bookmark(bookmark));
    }

    /**
     * The starts only say what compensation is to be expected. Of two replications that take one topic at the same time, at least one
     * sees the other once it has stored that, and steps back.
     */
    @Override
    public void save(Map<TableName, TableProgress> tables, Map<TableName, History.Start> starts) {
        Set<String> taken = publisher.state.newAmong(
                tables.values().stream().filter(TableProgress::hasCopy).map(TableProgress::copy));
        publisher.commit(changes -> tables.forEach(changes::table));
        Set<String> contested = Placement.holdersOf(taken, outlet).keySet();
        if (!contested.isEmpty()) {
            forget(tables.keySet().stream()
                    .filter(table ->
                            contested.contains(requireNonNull(tables.get(table)).copy()))
                    .collect(Collectors.toSet()));
            throw ReplicationException.retry("another replication is setting up " + String.join(", ", contested));
        }
    }

    @Override
    public void saveGlobalScript(@Nullable String location) {
        publisher.commit(changes -> changes.globalScript(location));
    }

    @Override
    public void forget(Set<TableName> tables) {
        takeUp(tables);
        publisher.commit(changes -> tables.forEach(changes::forget));
    }

    @Override
    public boolean isAsked() {
        return isAskedBy(wishes());
    }

    @Override
    public void takeUp(Set<TableName> tables) {
        if (!tables.isEmpty()) {
            outlet.note(wishes().without(tables.stream().map(Wishes::requestFor).toList()));
        }
    }

    @Override
    public void startOver() {
        publisher.commit(State.Changes::startOver);
        outlet.note(wishes().without(List.of(Wishes.START_OVER)));
    }

    @Override
    public List<RefusedRows> refused(Destination destination, String afterId, int most) {
        return List.of();
    }

    @Override
    public void release(TableName table, List<String> ids) {}

    @Override
    public boolean isPaused() {
        return wishes().pause() != Pause.NONE;
    }

    @Override
    public boolean isPausedOrAsked() {
        Wishes wishes = wishes();
        return wishes.pause() != Pause.NONE || isAskedBy(wishes);
    }

    @Override
    public boolean confirmPause() {
        Wishes wishes = wishes();
        if (wishes.pause() == Pause.ASKED) {
            outlet.note(Collections.singletonMap(Wishes.HELD, wishes.pauseId()));
        }
        return wishes.pause() != Pause.NONE;
    }

    @Override
    public void recordError(String message) {
        outlet.note(Map.of(Wishes.ERROR, message));
    }

    @Override
    public Loader loader() {
        return new TopicLoader(outlet, publisher);
    }

    @Override
    public Alterer alterer() {
        return new TopicAlterer(publisher);
    }

    @Override
    public Applier applier(List<Destination> destinations, RowFetcher source, int imageBuilders) {
        return new TopicApplier(publisher, destinations, source);
    }

    private boolean isAskedBy(Wishes wishes) {
        return !wishes.requests(publisher.state::has).isEmpty();
    }

    private Wishes wishes() {
        return new Wishes(outlet.notes());
    }
}

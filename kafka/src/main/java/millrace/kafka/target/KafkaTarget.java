package millrace.kafka.target;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import millrace.api.connector.Address;
import millrace.api.connector.Problem;
import millrace.api.connector.ReplicationException;
import millrace.api.data.Census;
import millrace.api.data.Position;
import millrace.api.data.Row;
import millrace.api.sync.SyncTables;
import millrace.api.target.CopyView;
import millrace.api.target.Destination;
import millrace.api.target.Examination;
import millrace.api.target.Inspection;
import millrace.api.target.Mapping;
import millrace.api.target.Ownership;
import millrace.api.target.Pace;
import millrace.api.target.Pause;
import millrace.api.target.Progress;
import millrace.api.target.Refusal;
import millrace.api.target.Requests;
import millrace.api.target.Successor;
import millrace.api.target.TableProgress.Phase;
import millrace.api.target.Target;
import millrace.api.target.Term;
import millrace.kafka.Cluster;
import millrace.kafka.envelope.Provenance;
import millrace.kafka.outlet.BrokerOutlet;
import millrace.kafka.outlet.Outlet;
import org.jspecify.annotations.Nullable;

/** A topic for each table as a replication's target. It keeps changes and no rows, so nothing is ever compensated or set aside. */
public final class KafkaTarget implements Target {
    private static final Pace PACE = new Pace(1, Duration.ZERO, true);

    private final Outlet outlet;
    private final String replication;
    private final Provenance provenance;

    public KafkaTarget(Outlet outlet, String replication, Provenance provenance) {
        this.outlet = outlet;
        this.replication = replication;
        this.provenance = provenance;
    }

    public static Target open(Address address, String replication, Address source) {
        Cluster cluster = new Cluster(address, BrokerOutlet.OPTIONS);
        return new KafkaTarget(
                new BrokerOutlet(cluster, replication), replication, Provenance.of(cluster.topicPrefix(), source));
    }

    static ReplicationException noCopies() {
        return ReplicationException.stop(Problem.NO_COPIES);
    }

    @Override
    public String identity() {
        return outlet.identity();
    }

    @Override
    public Pace pace() {
        return PACE;
    }

    @Override
    public @Nullable Progress progress() {
        // An owner that ends meanwhile has committed before its lease went.
        boolean running = outlet.isOwned();
        Wishes wishes = wishes();
        State state = new State(outlet.state());
        Term term = state.term();
        String id = term != null ? term.id() : wishes.pauseId();
        return id == null ? null : state.progress(id, wishes, running);
    }

    @Override
    public Inspection inspect(List<Mapping> mappings) {
        return Placement.of(mappings, provenance, outlet);
    }

    @Override
    public boolean holdsRows(Destination destination) {
        return destination.exists() && outlet.holdsRecords(destination.name().dotted());
    }

    @Override
    public Examination examine(Destination destination) {
        return new Examination(List.of(), destination.table().namesOf(destination.key()), List.of());
    }

    @Override
    public Optional<Census> census(Destination destination) {
        return Optional.empty();
    }

    @Override
    public void pause() {
        if (wishes().pause() == Pause.NONE) {
            outlet.note(Map.of(Wishes.PAUSE, Term.newId(replication)));
        }
    }

    @Override
    public void resume(Position catchUpUntil) {
        outlet.note(wishes().without(List.of(Wishes.PAUSE)));
    }

    @Override
    public @Nullable Ownership claim() {
        // Before any fencing, which would end the drop's own transactions.
        new State(outlet.state()).confirmNotDropped();
        Outlet.Sender sender = outlet.claim();
        if (sender == null) {
            return null;
        }
        State state = new State(outlet.state());
        state.confirmNotDropped();
        Wishes wishes = wishes();
        Term former = state.term();
        Term term = former != null
                ? new Term(former.id(), former.epoch() + 1)
                : new Term(requireNonNullElse(wishes.pauseId(), Term.newId(replication)), 1);
        state.commit(sender, changes -> changes.begin(term));
        outlet.note(wishes.without(List.of(Wishes.ERROR)));
        return new TopicOwnership(outlet, term, new Publisher(sender, state, provenance));
    }

    @Override
    public Ownership assist(Term term) {
        throw new IllegalStateException("only the owner's producer can write, and nothing is ever set aside");
    }

    @Override
    public void ask(Requests requests) {
        Map<String, @Nullable String> notes =
                new HashMap<>(requests.startOver() ? Map.of(Wishes.START_OVER, "") : Map.of());
        requests.tables().forEach((table, phase) -> {
            if (phase != Phase.RETRYING) {
                notes.put(Wishes.requestFor(table), (phase == Phase.REPAIRING ? Phase.RELOADING : phase).name());
            }
        });
        outlet.note(notes);
    }

    @Override
    public CopyView view() {
        throw noCopies();
    }

    @Override
    public void newestTotals(Destination destination, Consumer<Row> rows) {
        throw noCopies();
    }

    @Override
    public List<Refusal> quarantined(int most) {
        return List.of();
    }

    @Override
    public long discardQuarantined() {
        return 0;
    }

    @Override
    public Successor successor() {
        throw noCopies();
    }

    @Override
    public SyncTables sync() {
        return new OneWay();
    }

    /** The control topic stays, empty: a producer that is yet to learn of the drop could have a broker create it anew, uncompacted. */
    @Override
    public void drop(Consumer<String> release) {
        Progress progress = progress();
        if (progress == null) {
            return;
        }
        Outlet.Sender sender = outlet.seize();
        State state = new State(outlet.state());
        state.commit(sender, State.Changes::retire);
        release.accept(progress.id());
        Wishes wishes = wishes();
        outlet.note(wishes.without(wishes.notes().keySet()));
        state.commit(sender, State.Changes::clear);
    }

    @Override
    public void close() {
        outlet.close();
    }

    private Wishes wishes() {
        return new Wishes(outlet.notes());
    }
}

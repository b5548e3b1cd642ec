package millrace.app.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import millrace.app.console.Console;
import millrace.app.file.ReplicationSpec;
import millrace.app.file.Topology;
import millrace.app.file.WrongInputException;
import millrace.app.show.StatusJson;
import millrace.app.show.SyncStatus;
import millrace.engine.Status;
import millrace.engine.connect.KeptEnds;
import millrace.engine.sync.WayBack;
import millrace.web.watch.Command;
import millrace.web.watch.Reading;
import millrace.web.watch.Subject;
import org.jspecify.annotations.Nullable;

/** A replication for the web console. Whatever is asked of it is done by the command of that name. */
final class Served implements Subject {
    private final ReplicationSpec spec;
    private final Outline outline;
    private final Supplier<List<Topology>> afresh;
    private final KeptEnds ends;
    private @Nullable KeptEnds endsOfWayBack;

    Served(ReplicationSpec spec, boolean commanded, Supplier<List<Topology>> afresh) {
        this.spec = spec;
        this.afresh = afresh;
        this.ends = new KeptEnds(spec.endpoints());
        this.outline = new Outline(
                spec.name(),
                spec.source().toString(),
                spec.target().toString(),
                spec.endpoints().reverse() != null,
                spec.settings().conduct().timetable() != null,
                spec.source().address().isOfServer() && spec.target().address().isOfServer(),
                commanded);
    }

    @Override
    public Outline outline() {
        return outline;
    }

    @Override
    public Reading read() {
        Status status = Status.of(ends);
        Map<String, @Nullable Object> json = StatusJson.of(spec.name(), status);
        WayBack way = spec.wayBack(status.progress());
        if (way == null) {
            return new Reading(status, null, null, json);
        }
        if (endsOfWayBack == null) {
            endsOfWayBack = new KeptEnds(way.endpoints());
        }
        SyncStatus sync = SyncStatus.of(way, endsOfWayBack);
        sync.addTo(json);
        return new Reading(status, sync.back(), sync.conflicts(), json);
    }

    @Override
    public void release() {
        ends.close();
        if (endsOfWayBack != null) {
            endsOfWayBack.close();
            endsOfWayBack = null;
        }
    }

    @Override
    public String censor(String message) {
        return Console.withoutPasswords(message);
    }

    @Override
    public int perform(Command command, List<String> tables, OutputStream results, OutputStream news) {
        Console console = new Console(new PrintStream(results, true, UTF_8), new PrintStream(news, true, UTF_8), false);
        try {
            return switch (command) {
                case PAUSE -> new PauseCommand(console).callFor(spec, List.of());
                case RESUME -> new ResumeCommand(console).callFor(spec, List.of());
                case REFRESH -> refresh(console, tables);
                case VERIFY, REPAIR -> verify(console, command == Command.REPAIR);
                case DIAGNOSE -> diagnose(console);
                case ERRORS, RETRY -> errors(console, command == Command.RETRY);
                case CONFLICTS -> conflicts(console);
            };
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            return console.failed(e);
        }
    }

    private int refresh(Console console, List<String> tables) throws IOException {
        RefreshCommand refresh = new RefreshCommand(console);
        refresh.all = tables.isEmpty();
        return refresh.callFor(withOwnScripts(), tables);
    }

    private int verify(Console console, boolean repair) throws IOException {
        VerifyCommand verify = new VerifyCommand(console);
        verify.repair = repair;
        verify.json = true;
        return verify.callFor(withOwnScripts(), List.of());
    }

    private int diagnose(Console console) throws IOException {
        DiagnoseCommand diagnose = new DiagnoseCommand(console);
        diagnose.json = true;
        return diagnose.callFor(withOwnScripts(), List.of());
    }

    private int errors(Console console, boolean retry) throws IOException {
        ErrorsCommand errors = new ErrorsCommand(console);
        errors.retry = retry;
        errors.json = true;
        return errors.callFor(retry ? withOwnScripts() : spec, List.of());
    }

    private int conflicts(Console console) throws IOException {
        ConflictsCommand conflicts = new ConflictsCommand(console);
        conflicts.json = true;
        return conflicts.callFor(spec, List.of());
    }

    /** The run's scripts are promised their events one at a time and once each, so a command beside it reads the file for its own. */
    private ReplicationSpec withOwnScripts() {
        return afresh.get().stream()
                .flatMap(topology -> topology.targets().stream())
                .filter(other -> other.name().equals(spec.name())
                        && other.source().equals(spec.source())
                        && other.target().equals(spec.target()))
                .findFirst()
                .orElseThrow(() -> new WrongInputException(
                        "the file of " + spec.name() + " has had its name or an address changed; start the run again"));
    }
}

package millrace.app.file;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import millrace.api.connector.Address;
import millrace.api.connector.Stage;
import millrace.api.source.Source;
import millrace.engine.Replication;
import millrace.engine.report.Reporter;
import millrace.engine.threads.Threads;
import millrace.engine.view.ViewSource;

/** The source of a list of targets, as they load from it. */
final class CaptureOrigin implements Stage.Origin {
    /** Each takes a replication slot and some connections at the source. */
    private static final int SNAPSHOTS_AT_ONCE = 2;

    /** After this a target loads out of turn, so that slow ones hold back no other. */
    private static final int PATIENT_SECONDS = 60;

    private final ReplicationSpec capture;
    private final Semaphore turns = new Semaphore(SNAPSHOTS_AT_ONCE, true);

    CaptureOrigin(ReplicationSpec capture) {
        this.capture = capture;
    }

    Address address() {
        return capture.source().address();
    }

    @Override
    public Source connect() {
        return new ViewSource(capture.endpoints().textSource().get(), capture.settings(), false);
    }

    /** If the capture is running, this only waits for it. */
    @Override
    public void catchUp() {
        new Replication(capture.endpoints(), capture.settings(), Reporter.SILENT).settle();
    }

    @Override
    public Runnable takeTurn() {
        return Threads.await(() -> turns.tryAcquire(PATIENT_SECONDS, TimeUnit.SECONDS)) ? turns::release : () -> {};
    }
}

package millrace.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import millrace.api.data.Row;
import millrace.api.spool.Spool;

/** What a load has done in its open transaction. It stands in for a savepoint where there are none: undo all, and do this again. */
final class Redo implements AutoCloseable {
    private static final int MEMORY_BYTES = 512 << 10;

    private final List<Runnable> work = new ArrayList<>();
    private Spool rows = new Spool(MEMORY_BYTES);
    private boolean keepsRows;
    private boolean whole = true;

    /** Rows are kept only from this call until the commit, since most loads have no use for them. */
    void keepRows() {
        keepsRows = true;
    }

    void note(Runnable done) {
        work.add(done);
    }

    void note(List<Row> written, Consumer<List<Row>> write) {
        whole &= keepsRows;
        if (whole && !written.isEmpty()) {
            written.forEach(rows::add);
            Iterable<Row> run = rows.endRun();
            work.add(() -> {
                List<Row> again = new ArrayList<>();
                run.forEach(again::add);
                write.accept(again);
            });
        }
    }

    boolean isWhole() {
        return whole;
    }

    void run() {
        work.forEach(Runnable::run);
    }

    void committed() {
        work.clear();
        if (keepsRows) {
            rows.close();
            rows = new Spool(MEMORY_BYTES);
        }
        keepsRows = false;
        whole = true;
    }

    @Override
    public void close() {
        rows.close();
    }
}

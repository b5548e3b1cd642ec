package millrace.bench.contender;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import millrace.bench.database.Database;

/** PostgreSQL's own logical replication. */
public final class BuiltIn implements Loader {
    @Override
    public String name() {
        return "built-in";
    }

    @Override
    public Optional<String> prepare() {
        return Optional.empty();
    }

    @Override
    public Replication attach(Database source, Database target) {
        source.copyRowsTo(target);
        return Subscription.create(source, target, false);
    }

    /** Its memory goes unmeasured, since each table's worker is gone as soon as that table is copied. */
    @Override
    public OptionalLong load(Database source, Database target, Runnable createTables, Duration limit)
            throws IOException {
        createTables.run();
        try (Subscription subscription = Subscription.create(source, target, true)) {
            subscription.start();
            subscription.awaitCopy(new Deadline(limit, "the subscription's copy"));
        }
        return OptionalLong.empty();
    }
}

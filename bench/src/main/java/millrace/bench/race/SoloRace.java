package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import millrace.bench.contender.Contender;
import millrace.bench.contender.Millrace;
import millrace.bench.report.Results;

/** A race in which Millrace has no peer. */
interface SoloRace extends Race {
    Results run(Millrace millrace) throws IOException, SQLException, InterruptedException;

    @Override
    default boolean admits(Contender contender) {
        return contender instanceof Millrace;
    }

    @Override
    default Results run(List<Contender> contenders) throws IOException, SQLException, InterruptedException {
        return run((Millrace) contenders.get(0));
    }

    @Override
    default boolean hasMillraceFailed(Results results) {
        return results.hasAnyFailed();
    }
}

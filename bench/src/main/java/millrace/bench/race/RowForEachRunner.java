package millrace.bench.race;

import millrace.bench.report.Results;
import millrace.bench.report.VariantTable;

/** A race that is reported with a row for each runner, whose speed is beside the first one's. */
interface RowForEachRunner extends Race {
    @Override
    default String render(Results results) {
        return new VariantTable(heading(), results).render();
    }
}

package millrace.bench.race;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Engine;
import millrace.bench.database.Servers;
import millrace.bench.database.Targets;
import millrace.bench.race.Dimension.Size;
import millrace.bench.report.Heading;
import millrace.bench.report.MarkdownTable;
import millrace.bench.report.Results;

/** Each job beside one ten times as large. A ratio of up to 10 means that its time grows no faster than it does. */
public record ScaleRace(List<Dimension> dimensions, List<Engine> engines, double scale) implements SoloRace {
    @Override
    public Heading heading() {
        return new Heading("Scale", "s", false);
    }

    @Override
    public Results run(Millrace millrace) throws IOException, SQLException, InterruptedException {
        Results results = new Results();
        for (Dimension dimension : List.of(Dimension.TABLES, Dimension.COLUMNS, Dimension.VALUE)) {
            for (Engine engine : dimensions.contains(dimension) ? engines : List.<Engine>of()) {
                inBothSizes(millrace, results, heat -> heat.runEveryCommand(dimension, engine));
            }
        }
        if (dimensions.contains(Dimension.BACKLOG) || dimensions.contains(Dimension.LOAD)) {
            inBothSizes(
                    millrace,
                    results,
                    heat -> heat.runManyRows(
                            dimensions.contains(Dimension.BACKLOG), dimensions.contains(Dimension.LOAD)));
        }
        return results;
    }

    private void inBothSizes(Millrace millrace, Results results, Work work)
            throws IOException, SQLException, InterruptedException {
        for (Size size : Size.values()) {
            try (Servers servers = new Servers();
                    Targets targets = new Targets(servers)) {
                work.run(new ScaleHeat(millrace, servers, targets, scale, size, results));
            }
        }
    }

    @Override
    public String render(Results results) {
        return new MarkdownTable(heading(), results, Size.SMALL.title()).render();
    }

    @Override
    public boolean hasMillraceFailed(Results results) {
        return Stream.of(Size.values()).map(Size::title).anyMatch(results::hasFailed);
    }

    private interface Work {
        void run(ScaleHeat heat) throws IOException, SQLException, InterruptedException;
    }
}

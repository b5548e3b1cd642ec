package millrace.bench.race;

import java.io.IOException;
import java.util.List;
import millrace.bench.contender.Millrace;
import millrace.bench.database.Endpoints;
import millrace.bench.database.Engine;
import millrace.bench.database.Servers;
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
    public Results run(Millrace millrace) throws IOException, InterruptedException {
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

    private void inBothSizes(Millrace millrace, Results results, Work work) throws IOException, InterruptedException {
        for (Size size : Size.values()) {
            try (Servers servers = new Servers();
                    Endpoints endpoints = new Endpoints(servers)) {
                work.run(new ScaleHeat(millrace, servers, endpoints, scale, size, results));
            }
        }
    }

    @Override
    public String render(Results results) {
        return new MarkdownTable(heading(), results, Size.SMALL.title()).render();
    }

    private interface Work {
        void run(ScaleHeat heat) throws IOException, InterruptedException;
    }
}

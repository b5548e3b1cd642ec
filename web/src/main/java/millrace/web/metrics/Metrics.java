package millrace.web.metrics;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import millrace.web.watch.Watched;

/** Keeps a meter for each series that has a value at present, so one that is not known is absent, and not zero. */
public final class Metrics {
    public static final String TYPE = "text/plain; version=0.0.4";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Series, Meter> meters = new HashMap<>();
    private Map<Series, Double> values = Map.of();

    record Series(Metric metric, Tags tags) {}

    public Metrics() {
        new JvmMemoryMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
    }

    public synchronized String scrape(List<Watched> replications) {
        values = Measurements.of(replications);
        for (Series gone : meters.keySet().stream()
                .filter(series -> !values.containsKey(series))
                .toList()) {
            registry.remove(requireNonNull(meters.remove(gone)));
        }
        values.keySet().forEach(series -> meters.computeIfAbsent(series, this::register));
        return registry.scrape();
    }

    private Meter register(Series series) {
        Metric metric = series.metric();
        return metric.counts
                ? FunctionCounter.builder(metric.meterName(), this, self -> self.valueOf(series))
                        .description(metric.help)
                        .tags(series.tags())
                        .register(registry)
                : Gauge.builder(metric.meterName(), this, self -> self.valueOf(series))
                        .description(metric.help)
                        .tags(series.tags())
                        .register(registry);
    }

    private double valueOf(Series series) {
        return values.getOrDefault(series, Double.NaN);
    }
}

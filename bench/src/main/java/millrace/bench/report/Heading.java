package millrace.bench.report;

/** How to present a race: its title, the unit of its times, and whether a mean of its rows says anything. */
public record Heading(String title, String unit, boolean withMean) {}

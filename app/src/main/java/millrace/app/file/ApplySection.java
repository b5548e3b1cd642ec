package millrace.app.file;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import millrace.engine.plan.Strategy;
import millrace.engine.write.ApplySettings;

/** Reads the key {@code apply}. */
final class ApplySection {
    /** A setting that has a key of its own, and a place in {@code parameter}. */
    private record Setting(Key<Integer> key, int place, int most) {
        Setting(String name, int place, int most, String meaning) {
            this(new Key<>(name, Form.number(1, most), meaning), place, most);
        }
    }

    private static final Setting CONNECTIONS = new Setting("connections", 0, 64, "Connections to the target.");
    private static final Setting THRESHOLD = new Setting("threshold", 1, 100_000_000, "Changes in a unit of work.");
    private static final Setting IMAGE_BUILDERS =
            new Setting("image-builders", 2, 64, "Threads that prepare rows for the target.");
    private static final Key<Strategy> STRATEGY =
            new Key<>("strategy", Form.choice(Strategy.class), "How a unit of work is applied. Default: net-effect.");
    private static final Key<Entry> PARAMETER =
            new Key<>("parameter", Form.TEXT.unread(), "connections:threshold:image-builders in one, as in 3:12000:4.");
    private static final Key<Integer> MAX_PERCENT = new Key<>(
            "max-percent-threshold",
            Form.number(100, 100_000_000),
            "A unit that one transaction grows past this percentage of the threshold is applied in source order.");
    private static final Key<Integer> IBM_MAX_PERCENT = new Key<>(
            "target-optimizer-uow-max-percent-threshold", MAX_PERCENT.form(), "IBM's name for max-percent-threshold.");
    private static final List<Key<?>> KEYS = List.of(
            STRATEGY,
            CONNECTIONS.key(),
            THRESHOLD.key(),
            IMAGE_BUILDERS.key(),
            PARAMETER,
            MAX_PERCENT,
            IBM_MAX_PERCENT);

    static final Key<ApplySettings> APPLY = new Key<>(
            "apply",
            Form.section(KEYS).named("apply").readBy(apply -> new ApplySection(apply.section(KEYS)).read()),
            "The strategy and its settings.");

    private final Section keys;

    private ApplySection(Section keys) {
        this.keys = keys;
    }

    private ApplySettings read() {
        Strategy strategy = keys.get(STRATEGY)
                .or(() -> keys.get(PARAMETER).map(unused -> Strategy.PARALLEL_BY_TABLE))
                .orElse(ApplySettings.DEFAULT.strategy());
        ApplySettings defaults = ApplySettings.of(strategy);
        return new ApplySettings(
                strategy,
                number(CONNECTIONS).orElse(defaults.connections()),
                number(THRESHOLD).orElse(defaults.threshold()),
                number(IMAGE_BUILDERS).orElse(defaults.imageBuilders()),
                agreed(MAX_PERCENT, keys.get(IBM_MAX_PERCENT), IBM_MAX_PERCENT).orElse(defaults.maxPercent()),
                defaults.unitBytes());
    }

    private Optional<Integer> number(Setting number) {
        Optional<Integer> inParameter =
                keys.get(PARAMETER).map(parameter -> partOf(parameter, number)).flatMap(Function.identity());
        return agreed(number.key(), inParameter, PARAMETER);
    }

    private static Optional<Integer> partOf(Entry parameter, Setting number) {
        String[] parts = parameter.text().split(":", -1);
        if (parts.length < 2 || parts.length > 3) {
            throw parameter.wrong("`parameter` is connections:threshold or connections:threshold:image-builders,"
                    + " as in \"3:12000:4\"");
        }
        return number.place() < parts.length
                ? Optional.of(parameter.number(
                        parts[number.place()].strip(),
                        "in `parameter`, " + number.key().name(),
                        1,
                        number.most()))
                : Optional.empty();
    }

    /** A setting that can be spelled in two ways. */
    private Optional<Integer> agreed(Key<Integer> key, Optional<Integer> other, Key<?> otherKey) {
        Optional<Integer> own = keys.get(key);
        if (own.isPresent() && other.isPresent() && !own.equals(other)) {
            throw keys.entry(key)
                    .orElseThrow()
                    .wrong("`" + key.name() + "` is " + own.get() + ", and `" + otherKey.name() + "` says "
                            + other.get() + "; keep one");
        }
        return own.or(() -> other);
    }
}

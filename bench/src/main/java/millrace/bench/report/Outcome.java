package millrace.bench.report;

import java.util.OptionalLong;

/** How one contender fared. */
public sealed interface Outcome {
    /** A time, in its table's unit, and peak memory in bytes. */
    record Measured(double time, OptionalLong peakMemory) implements Outcome {}

    record Failed(String verdict) implements Outcome {}
}

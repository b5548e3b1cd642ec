package millrace.engine.write;

import java.util.List;
import java.util.function.Supplier;
import millrace.api.data.Event;
import millrace.api.data.Position;
import millrace.api.target.Outcome;
import millrace.engine.plan.Share;
import org.jspecify.annotations.Nullable;

/** How a closed unit of work is meant to be applied. {@code why} is null unless that falls short of the strategy. */
sealed interface Plan {
    record InOrder(Slice whole, @Nullable Outcome why) implements Plan {}

    record Reordered(
            Slice whole,
            Supplier<List<Slice>> inSourceOrder,
            @Nullable Outcome why) implements Plan {}

    /** One that may be under way together with its like, just before it or after it. */
    record Overlapping(Reordered alone, List<Event> events) implements Plan {}

    /** The marks of its shares name {@code afterLastChange}, since that commit is sure to come again after a crash. */
    record Divided(List<Share> shares, Position afterLastChange, Slice whole, Supplier<List<Slice>> inSourceOrder)
            implements Plan {}
}

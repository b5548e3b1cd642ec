package millrace.engine.setup;

import java.util.List;
import java.util.function.IntFunction;
import millrace.api.data.Column;
import millrace.api.data.ValueType;
import org.jspecify.annotations.Nullable;

/** A formula over a row's columns, as the user wrote it. */
public interface Expression {
    String text();

    /** Checks it against these columns. Throws an {@link IllegalArgumentException} that says what is wrong with it. */
    Bound bind(List<Column> columns);

    /** One that is ready for rows. Any thread may use it. */
    interface Bound {
        /** The indexes of the columns that it reads. */
        List<Integer> inputs();

        ValueType type();

        /**
         * Its value in the class of its type's kind, or null for NULL. Throws an {@link IllegalArgumentException} if it has none.
         *
         * @param row gives a column's value by its index
         */
        @Nullable
        Object evaluate(IntFunction<@Nullable Object> row);
    }
}

package millrace.sql.values;

import java.sql.SQLException;
import millrace.api.data.RowChange;
import org.jspecify.annotations.Nullable;

/** A value that the target's column cannot hold exactly. */
public final class UnfitValueException extends SQLException {
    public static final String REMEDY =
            "give the column a type at the target that holds it, or, except under sync or in a base aggregate, set `unfit-values: set-null`, and run again. Nothing is lost."
                    + " If that setting has stored NULL in the column before, `refresh` the table too";

    private final transient @Nullable RowChange change;

    /** The change is null if it is not known which one holds the value. */
    public UnfitValueException(String column, String value, String targetType, @Nullable RowChange change) {
        super(
                "column " + column + " is " + targetType + " at the target, which cannot hold " + value + " exactly",
                "22000");
        this.change = change;
    }

    public @Nullable RowChange change() {
        return change;
    }
}

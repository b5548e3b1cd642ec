package millrace.sql;

import java.sql.SQLException;

/** A value that the target's column cannot hold exactly. */
public final class UnfitValueException extends SQLException {
    public UnfitValueException(String column, String value, String targetType) {
        super(
                "column " + column + " is " + targetType + " at the target, which cannot hold " + value + " exactly",
                "22000");
    }
}

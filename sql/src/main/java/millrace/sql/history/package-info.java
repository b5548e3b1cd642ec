/** What a target does for CDs, CCDs and aggregates beyond writing rows, and the register that makes the first two sources. */
@NullMarked
package millrace.sql.history;

import org.jspecify.annotations.NullMarked;

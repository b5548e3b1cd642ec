/** Copies whole tables from a snapshot, on several connections, and builds their indexes afterwards. */
@NullMarked
package millrace.engine.load;

import org.jspecify.annotations.NullMarked;

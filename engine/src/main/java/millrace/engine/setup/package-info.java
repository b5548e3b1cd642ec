/** Decides, from the two catalogs and the stored state, what a run must do before it follows the log. */
@NullMarked
package millrace.engine.setup;

import org.jspecify.annotations.NullMarked;

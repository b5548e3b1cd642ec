/** How the engine tells its user what is going on. */
@NullMarked
package millrace.engine.report;

import org.jspecify.annotations.NullMarked;

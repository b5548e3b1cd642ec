/** How the replications of one process share its memory and its time, by priority. */
@NullMarked
package millrace.engine.share;

import org.jspecify.annotations.NullMarked;

/** The replications that one process runs, in the order that their stages need, and the pruning of those stages. */
@NullMarked
package millrace.app.running;

import org.jspecify.annotations.NullMarked;

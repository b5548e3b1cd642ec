/** A stage as a source, and its upkeep: registering, pruning and reporting. As a target it is any other, with derived tables. */
@NullMarked
package millrace.stage;

import org.jspecify.annotations.NullMarked;

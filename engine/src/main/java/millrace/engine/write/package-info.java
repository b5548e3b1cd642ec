/** The Writer: from the queue, through units of work, into the target. */
@NullMarked
package millrace.engine.write;

import org.jspecify.annotations.NullMarked;

/** The bounded queue between the Reader and the Writer. */
@NullMarked
package millrace.engine.queue;

import org.jspecify.annotations.NullMarked;

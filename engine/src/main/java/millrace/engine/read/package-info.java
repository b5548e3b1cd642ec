/** The Reader: from the source's stream into the queue. */
@NullMarked
package millrace.engine.read;

import org.jspecify.annotations.NullMarked;

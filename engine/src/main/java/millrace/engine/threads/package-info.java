/** Starting and awaiting the engine's threads. */
@NullMarked
package millrace.engine.threads;

import org.jspecify.annotations.NullMarked;

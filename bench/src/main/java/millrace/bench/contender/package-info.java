/** Millrace at its default settings, and each peer at the best settings found for it. */
@NullMarked
package millrace.bench.contender;

import org.jspecify.annotations.NullMarked;

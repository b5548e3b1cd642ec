/** What is timed, and how. A figure counts only if the copy then equals the source. */
@NullMarked
package millrace.bench.race;

import org.jspecify.annotations.NullMarked;

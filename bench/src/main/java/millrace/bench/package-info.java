/** The benchmark's command line: which races run, and who takes part. */
@NullMarked
package millrace.bench;

import org.jspecify.annotations.NullMarked;

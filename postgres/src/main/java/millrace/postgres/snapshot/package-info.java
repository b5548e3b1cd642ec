/** Reads a source's rows as they are stored, in the same form as the log gives them. */
@NullMarked
package millrace.postgres.snapshot;

import org.jspecify.annotations.NullMarked;

/** PostgreSQL 14 and later as a source and as a target. */
@NullMarked
package millrace.postgres;

import org.jspecify.annotations.NullMarked;

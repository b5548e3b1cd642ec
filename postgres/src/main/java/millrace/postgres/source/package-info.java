/** PostgreSQL as a source: which tables it has, and whether they can be captured. */
@NullMarked
package millrace.postgres.source;

import org.jspecify.annotations.NullMarked;

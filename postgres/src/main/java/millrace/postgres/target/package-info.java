/** PostgreSQL as a target: what its tables allow, and the statements that write batches to them. */
@NullMarked
package millrace.postgres.target;

import org.jspecify.annotations.NullMarked;

/** What a server's catalog says of its tables and types, read the same way at the source and at the target. */
@NullMarked
package millrace.postgres.catalog;

import org.jspecify.annotations.NullMarked;

/** Reads what the user wrote: a replication file, or two addresses in its place. */
@NullMarked
package millrace.app.file;

import org.jspecify.annotations.NullMarked;

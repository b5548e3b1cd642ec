/** Keeps what is too much for memory in temporary files, which end with the process. */
@NullMarked
package millrace.api.spool;

import org.jspecify.annotations.NullMarked;

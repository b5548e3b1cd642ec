/** Reads a server's log through a replication slot and {@code pgoutput}. */
@NullMarked
package millrace.postgres.capture;

import org.jspecify.annotations.NullMarked;

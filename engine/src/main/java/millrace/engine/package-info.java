/** A replication's life: connecting, setting up, loading, following, reconnecting and stopping. */
@NullMarked
package millrace.engine;

import org.jspecify.annotations.NullMarked;

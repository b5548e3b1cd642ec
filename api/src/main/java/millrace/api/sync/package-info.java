/** What a connector implements so that its engine can be a side of a two-way replication. */
@NullMarked
package millrace.api.sync;

import org.jspecify.annotations.NullMarked;

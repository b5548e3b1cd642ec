/** What a script implements and is given. Start at {@link millrace.api.ReplicationScript}. */
@NullMarked
package millrace.api;

import org.jspecify.annotations.NullMarked;

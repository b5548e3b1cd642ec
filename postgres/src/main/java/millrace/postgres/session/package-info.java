/** Connections to a server: their settings, their sockets, and their failures in the user's words. */
@NullMarked
package millrace.postgres.session;

import org.jspecify.annotations.NullMarked;

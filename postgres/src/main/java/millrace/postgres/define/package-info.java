/** Reads a table's definition from one server, and creates it on another. */
@NullMarked
package millrace.postgres.define;

import org.jspecify.annotations.NullMarked;

/** What flows through a replication: tables, rows, changes and positions. */
@NullMarked
package millrace.api.data;

import org.jspecify.annotations.NullMarked;

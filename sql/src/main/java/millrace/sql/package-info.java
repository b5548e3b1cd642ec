/** A target in any SQL database: its control tables, loading, apply and compensation. A dialect supplies what differs. */
@NullMarked
package millrace.sql;

import org.jspecify.annotations.NullMarked;

/** The source connector: a replication to Kafka whose records and state a Connect worker commits. */
@NullMarked
package millrace.connect.source;

import org.jspecify.annotations.NullMarked;

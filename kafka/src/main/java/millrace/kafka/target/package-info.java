/** Kafka as a target: a topic for each table, whose records commit together with the replication's state. */
@NullMarked
package millrace.kafka.target;

import org.jspecify.annotations.NullMarked;

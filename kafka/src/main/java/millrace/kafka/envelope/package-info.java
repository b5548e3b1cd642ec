/** Writes changes as Debezium's connectors do through Connect's JSON converter: a schema and a payload in each key and value. */
@NullMarked
package millrace.kafka.envelope;

import org.jspecify.annotations.NullMarked;

/** Reads Debezium's envelope, as Connect's JSON converter writes it with schemas, into exact values. It knows nothing of brokers. */
@NullMarked
package millrace.kafka.source.envelope;

import org.jspecify.annotations.NullMarked;

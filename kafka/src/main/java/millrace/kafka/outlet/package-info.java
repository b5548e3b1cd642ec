/** Where a Kafka target's records and state go: the contract, and the brokers' own topics and transactions that keep it. */
@NullMarked
package millrace.kafka.outlet;

import org.jspecify.annotations.NullMarked;

/**
 * Topics of Debezium's envelopes as a source. A topic has no snapshot apart from its log, so a load empties the copy and has the topic
 * replayed. It has no catalog either: a table's shape is that of the last record applied, which the target stores.
 */
@NullMarked
package millrace.kafka.source;

import org.jspecify.annotations.NullMarked;

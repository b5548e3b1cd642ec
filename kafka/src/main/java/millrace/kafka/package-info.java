/** What Kafka as a target and as a source share: the address, the clients' settings, and their failures. */
@NullMarked
package millrace.kafka;

import org.jspecify.annotations.NullMarked;

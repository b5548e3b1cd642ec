/**
 * The sink connector. Each partition is a replication of its own at the target, so its offset commits with its rows, and its owner's
 * lock and epoch fence off a task that has lost it. Connect only says who has which partition, and hands over the records.
 */
@NullMarked
package millrace.connect.sink;

import org.jspecify.annotations.NullMarked;

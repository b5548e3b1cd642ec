/** The program that runs Debezium, in a JVM of its own. */
@NullMarked
package millrace.bench.debezium;

import org.jspecify.annotations.NullMarked;

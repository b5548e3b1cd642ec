/** A throwaway PostgreSQL server on loopback, for the demo, the tests and the benchmark. */
@NullMarked
package millrace.sandbox;

import org.jspecify.annotations.NullMarked;

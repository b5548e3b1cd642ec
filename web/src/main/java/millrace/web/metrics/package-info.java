/** Readings as Micrometer's meters, in Prometheus's format. */
@NullMarked
package millrace.web.metrics;

import org.jspecify.annotations.NullMarked;

/** Serves the console: the page, the JSON API, health and metrics. It reaches replications only as subjects. */
@NullMarked
package millrace.web;

import org.jspecify.annotations.NullMarked;

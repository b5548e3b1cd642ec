/** How an engine plugs in, and what its source and its target have in common: addresses, problems and failures. */
@NullMarked
package millrace.api.connector;

import org.jspecify.annotations.NullMarked;

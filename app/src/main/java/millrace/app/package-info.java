/** The {@code millrace} command. */
@NullMarked
package millrace.app;

import org.jspecify.annotations.NullMarked;

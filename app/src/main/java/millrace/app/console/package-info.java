/** All that the command prints, and how it ends. */
@NullMarked
package millrace.app.console;

import org.jspecify.annotations.NullMarked;

/** One class for each command. */
@NullMarked
package millrace.app.commands;

import org.jspecify.annotations.NullMarked;

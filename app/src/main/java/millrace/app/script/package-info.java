/** Finds, compiles and instantiates users' scripts. */
@NullMarked
package millrace.app.script;

import org.jspecify.annotations.NullMarked;

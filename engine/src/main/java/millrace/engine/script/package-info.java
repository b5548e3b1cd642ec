/** Calls users' scripts: which events each has, on which thread they come, and the changes that they are given. */
@NullMarked
package millrace.engine.script;

import org.jspecify.annotations.NullMarked;

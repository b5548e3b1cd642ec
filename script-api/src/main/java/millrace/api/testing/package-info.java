/** Lets a unit test call a script's events with no database. */
@NullMarked
package millrace.api.testing;

import org.jspecify.annotations.NullMarked;

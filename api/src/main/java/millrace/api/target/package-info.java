/** What a connector implements so that its engine can be written to. */
@NullMarked
package millrace.api.target;

import org.jspecify.annotations.NullMarked;

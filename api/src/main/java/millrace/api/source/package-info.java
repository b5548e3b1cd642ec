/** What a connector implements so that its engine can be read from. */
@NullMarked
package millrace.api.source;

import org.jspecify.annotations.NullMarked;

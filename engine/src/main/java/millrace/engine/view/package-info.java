/** Shows a source's tables as {@code where}, {@code exclude}, {@code computed} and the scripts' mapping events leave them. */
@NullMarked
package millrace.engine.view;

import org.jspecify.annotations.NullMarked;

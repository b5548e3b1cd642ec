/**
 * Table kinds. They stand between a source and the rest, and show each mapping as a table of its own, whose rows and changes are
 * rewritten from its base's. So a history or a sum is loaded, altered and applied as any copy is.
 */
@NullMarked
package millrace.engine.kind;

import org.jspecify.annotations.NullMarked;

/** Reads {@code where} and {@code computed} as CEL. No class of that library is loaded until an expression is bound. */
@NullMarked
package millrace.app.expression;

import org.jspecify.annotations.NullMarked;

/** The results, as Markdown. */
@NullMarked
package millrace.bench.report;

import org.jspecify.annotations.NullMarked;

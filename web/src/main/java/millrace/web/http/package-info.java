/** Where the console listens, whom it answers, and its files. */
@NullMarked
package millrace.web.http;

import org.jspecify.annotations.NullMarked;

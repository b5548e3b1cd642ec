/** What the console knows of each replication: readings, their history, news, and the commands that it has started. */
@NullMarked
package millrace.web.watch;

import org.jspecify.annotations.NullMarked;

/** {@code millrace demo}: a real server, a shop under load, and a live copy of it. */
@NullMarked
package millrace.app.demo;

import org.jspecify.annotations.NullMarked;

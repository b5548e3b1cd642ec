/** What the plugin's two connectors share. */
@NullMarked
package millrace.connect;

import org.jspecify.annotations.NullMarked;

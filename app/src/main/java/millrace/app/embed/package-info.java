/** The API by which an application runs a replication in its own JVM. It is all of Millrace that an application should call. */
@NullMarked
package millrace.app.embed;

import org.jspecify.annotations.NullMarked;

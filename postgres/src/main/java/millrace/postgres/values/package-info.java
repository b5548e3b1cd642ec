/** PostgreSQL's values on the wire: the types of cells, reading them, and binding them to statements. */
@NullMarked
package millrace.postgres.values;

import org.jspecify.annotations.NullMarked;

/** What is replicated: tables, their first rows, and a backlog of changes. */
@NullMarked
package millrace.bench.workload;

import org.jspecify.annotations.NullMarked;

/** What every source and every target must do. A connector's tests extend these suites. */
@NullMarked
package millrace.testkit.contract;

import org.jspecify.annotations.NullMarked;

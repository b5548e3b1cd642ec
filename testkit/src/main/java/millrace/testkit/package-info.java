/** What the tests of every module share: real servers, contract suites, and Millrace as a process. */
@NullMarked
package millrace.testkit;

import org.jspecify.annotations.NullMarked;

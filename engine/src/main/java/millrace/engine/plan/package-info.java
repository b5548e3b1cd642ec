/** Turns a unit's changes into steps for the target: condensed and regrouped, or as the source made them. Pure logic. */
@NullMarked
package millrace.engine.plan;

import org.jspecify.annotations.NullMarked;

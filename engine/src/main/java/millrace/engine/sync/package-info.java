/** Two-way replication: the direction from a branch to the hub, and the settling of conflicts. {@link millrace.engine.sync.Sync} says why it converges. */
@NullMarked
package millrace.engine.sync;

import org.jspecify.annotations.NullMarked;

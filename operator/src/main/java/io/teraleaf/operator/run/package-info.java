/**
 * Work that is done in runs, once or on a schedule: when a run may work, what follows its errors,
 * and the threads of its long statements. What the work is, a {@link
 * io.teraleaf.operator.run.RunKind} says.
 */
@NullMarked
package io.teraleaf.operator.run;

import org.jspecify.annotations.NullMarked;

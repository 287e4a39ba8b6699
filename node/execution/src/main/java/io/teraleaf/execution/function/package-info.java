/** The catalog of scalar functions; its sub-packages hold them by topic. */
@NullMarked
package io.teraleaf.execution.function;

import org.jspecify.annotations.NullMarked;

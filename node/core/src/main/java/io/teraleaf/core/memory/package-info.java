/** Budgets that memory is charged to. */
@NullMarked
package io.teraleaf.core.memory;

import org.jspecify.annotations.NullMarked;

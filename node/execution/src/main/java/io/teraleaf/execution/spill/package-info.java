/** Temporary files for operators whose state outgrows the query's memory, and sorting with them. */
@NullMarked
package io.teraleaf.execution.spill;

import org.jspecify.annotations.NullMarked;

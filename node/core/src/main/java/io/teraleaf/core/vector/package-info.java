/** Columns of values in memory, and batches of rows made of them. */
@NullMarked
package io.teraleaf.core.vector;

import org.jspecify.annotations.NullMarked;

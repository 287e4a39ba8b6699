/** Finds rows by key, in segments and in memory. */
@NullMarked
package io.teraleaf.storage.index;

import org.jspecify.annotations.NullMarked;

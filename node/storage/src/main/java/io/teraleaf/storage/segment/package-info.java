/** Immutable files of encoded columns, in which any row can be read by itself. */
@NullMarked
package io.teraleaf.storage.segment;

import org.jspecify.annotations.NullMarked;

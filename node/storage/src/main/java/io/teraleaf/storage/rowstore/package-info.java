/** Keeps the committed rows of a rowstore table in memory, with their indexes. */
@NullMarked
package io.teraleaf.storage.rowstore;

import org.jspecify.annotations.NullMarked;

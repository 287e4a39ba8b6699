/** The committed rows of a columnstore table: row buffers, segments and their versioned deletes. */
@NullMarked
package io.teraleaf.storage.columnstore;

import org.jspecify.annotations.NullMarked;

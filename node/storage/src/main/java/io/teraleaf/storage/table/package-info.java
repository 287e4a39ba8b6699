/** The versions of one table's rows in one partition. */
@NullMarked
package io.teraleaf.storage.table;

import org.jspecify.annotations.NullMarked;

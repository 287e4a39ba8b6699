/** VALUES lists, gathered by column. */
@NullMarked
package io.teraleaf.sql.values;

import org.jspecify.annotations.NullMarked;

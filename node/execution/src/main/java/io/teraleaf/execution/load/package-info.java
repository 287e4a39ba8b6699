/** Rows on their way into a table: text files split into fields, values fitted to columns. */
@NullMarked
package io.teraleaf.execution.load;

import org.jspecify.annotations.NullMarked;

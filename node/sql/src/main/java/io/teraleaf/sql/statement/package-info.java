/** Bound statements, ready to run. */
@NullMarked
package io.teraleaf.sql.statement;

import org.jspecify.annotations.NullMarked;

/** The body of a stored procedure, with its names resolved and its SQL still as text. */
@NullMarked
package io.teraleaf.sql.program;

import org.jspecify.annotations.NullMarked;

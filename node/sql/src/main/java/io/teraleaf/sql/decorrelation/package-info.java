/** Turns subqueries that read the row around them into joins. */
@NullMarked
package io.teraleaf.sql.decorrelation;

import org.jspecify.annotations.NullMarked;

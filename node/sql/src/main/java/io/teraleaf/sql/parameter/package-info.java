/** The values that one run gives to a plan that many runs share. */
@NullMarked
package io.teraleaf.sql.parameter;

import org.jspecify.annotations.NullMarked;

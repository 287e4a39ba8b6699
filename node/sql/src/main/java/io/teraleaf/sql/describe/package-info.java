/** Databases and tables as SHOW and DESCRIBE print them. */
@NullMarked
package io.teraleaf.sql.describe;

import org.jspecify.annotations.NullMarked;

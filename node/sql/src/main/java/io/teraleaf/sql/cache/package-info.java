/** The plan cache. */
@NullMarked
package io.teraleaf.sql.cache;

import org.jspecify.annotations.NullMarked;

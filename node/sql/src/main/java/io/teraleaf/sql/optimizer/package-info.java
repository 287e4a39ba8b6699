/** Rewrites bound plans into the plans that run. */
@NullMarked
package io.teraleaf.sql.optimizer;

import org.jspecify.annotations.NullMarked;

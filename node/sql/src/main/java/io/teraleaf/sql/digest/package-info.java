/** Reduces statements to the shapes by which a workload is ranked. */
@NullMarked
package io.teraleaf.sql.digest;

import org.jspecify.annotations.NullMarked;

/** Immutable query plans and the fragments of them that leaves run. */
@NullMarked
package io.teraleaf.sql.plan;

import org.jspecify.annotations.NullMarked;

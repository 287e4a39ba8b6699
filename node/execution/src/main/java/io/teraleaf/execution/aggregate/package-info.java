/** Grouping and aggregates, on codes where a segment allows and by hashing elsewhere. */
@NullMarked
package io.teraleaf.execution.aggregate;

import org.jspecify.annotations.NullMarked;

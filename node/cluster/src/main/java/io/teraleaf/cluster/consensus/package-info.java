/** A few named values on which the voting aggregators agree. */
@NullMarked
package io.teraleaf.cluster.consensus;

import org.jspecify.annotations.NullMarked;

/** Timestamps that order commits across nodes. */
@NullMarked
package io.teraleaf.core.time;

import org.jspecify.annotations.NullMarked;

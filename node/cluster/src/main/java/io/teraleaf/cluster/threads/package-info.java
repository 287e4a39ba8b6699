/** Background steps and calls side by side, all on virtual threads. */
@NullMarked
package io.teraleaf.cluster.threads;

import org.jspecify.annotations.NullMarked;

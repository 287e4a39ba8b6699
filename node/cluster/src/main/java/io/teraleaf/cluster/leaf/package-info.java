/** What an aggregator asks of a leaf, and the leaf that does it. */
@NullMarked
package io.teraleaf.cluster.leaf;

import org.jspecify.annotations.NullMarked;

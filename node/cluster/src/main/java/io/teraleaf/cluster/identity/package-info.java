/** Who a node is, as stored in its data folder. */
@NullMarked
package io.teraleaf.cluster.identity;

import org.jspecify.annotations.NullMarked;

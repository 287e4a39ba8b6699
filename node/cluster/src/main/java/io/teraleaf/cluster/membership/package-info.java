/** Which leaves belong to the cluster and are online, and how they join. */
@NullMarked
package io.teraleaf.cluster.membership;

import org.jspecify.annotations.NullMarked;

/** The {@code TeraleafCluster} resource. */
@NullMarked
package io.teraleaf.crds.cluster;

import org.jspecify.annotations.NullMarked;

/** Clusters of real processes, and the machines and network that they seem to run on. */
@NullMarked
package io.teraleaf.e2e.cluster;

import org.jspecify.annotations.NullMarked;

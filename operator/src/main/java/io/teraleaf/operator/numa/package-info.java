/**
 * Fits leaves to NUMA zones, of which the scheduler knows nothing. {@link
 * io.teraleaf.operator.numa.HostReader} reads the nodes; all else is pure, behind {@link
 * io.teraleaf.operator.numa.LeafPlacement}.
 */
@NullMarked
package io.teraleaf.operator.numa;

import org.jspecify.annotations.NullMarked;

/** A node as a member of the cluster: its heartbeats, its lease, its catalog and its contacts. */
@NullMarked
package io.teraleaf.cluster.membership;

import org.jspecify.annotations.NullMarked;

/**
 * On each leaf: finishes the commits that a failure has interrupted, without their coordinators.
 */
@NullMarked
package io.teraleaf.cluster.settlement;

import org.jspecify.annotations.NullMarked;

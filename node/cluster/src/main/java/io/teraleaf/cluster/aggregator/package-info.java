/** What sessions ask of the cluster. */
@NullMarked
package io.teraleaf.cluster.aggregator;

import org.jspecify.annotations.NullMarked;

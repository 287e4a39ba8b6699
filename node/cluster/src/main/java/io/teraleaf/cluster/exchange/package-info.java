/** The rows that fragments receive, from other leaves or from their aggregator. */
@NullMarked
package io.teraleaf.cluster.exchange;

import org.jspecify.annotations.NullMarked;

/** The aggregator's record of leaves, databases and tables. */
@NullMarked
package io.teraleaf.cluster.catalog;

import org.jspecify.annotations.NullMarked;

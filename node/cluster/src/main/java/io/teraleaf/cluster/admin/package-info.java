/** What an administrator asks of the cluster, and sees of it, through any aggregator. */
@NullMarked
package io.teraleaf.cluster.admin;

import org.jspecify.annotations.NullMarked;

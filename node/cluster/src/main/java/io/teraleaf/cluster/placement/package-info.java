/**
 * Decides where the copies of partitions lie and which of them lead. Nothing here does any I/O, and
 * every intention is in the catalog, so any leader can go on where another stopped.
 */
@NullMarked
package io.teraleaf.cluster.placement;

import org.jspecify.annotations.NullMarked;

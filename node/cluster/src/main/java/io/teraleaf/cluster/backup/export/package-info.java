/** A leaf's part in a backup: it holds a partition's snapshot and hands out its files. */
@NullMarked
package io.teraleaf.cluster.backup.export;

import org.jspecify.annotations.NullMarked;

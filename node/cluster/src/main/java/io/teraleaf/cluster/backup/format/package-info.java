/** The files of a backup. */
@NullMarked
package io.teraleaf.cluster.backup.format;

import org.jspecify.annotations.NullMarked;

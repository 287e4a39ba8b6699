/** CREATE INDEX and DROP INDEX on tables that are being written. */
@NullMarked
package io.teraleaf.cluster.index;

import org.jspecify.annotations.NullMarked;

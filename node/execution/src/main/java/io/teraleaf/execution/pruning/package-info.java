/** What a scan's conditions rule out before a row is read: partitions, segments and index keys. */
@NullMarked
package io.teraleaf.execution.pruning;

import org.jspecify.annotations.NullMarked;

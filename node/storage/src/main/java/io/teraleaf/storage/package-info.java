/** The engine of a node and its partitions: transactions, flush, merge and checkpoints. */
@NullMarked
package io.teraleaf.storage;

import org.jspecify.annotations.NullMarked;

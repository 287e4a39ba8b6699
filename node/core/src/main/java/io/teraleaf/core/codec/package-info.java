/** The byte forms of types, values and batches, shared by files and node messages. */
@NullMarked
package io.teraleaf.core.codec;

import org.jspecify.annotations.NullMarked;

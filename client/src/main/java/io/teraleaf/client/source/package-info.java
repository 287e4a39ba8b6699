/** Files of each format as rows of cells, whose meaning is not decided yet. */
@NullMarked
package io.teraleaf.client.source;

import org.jspecify.annotations.NullMarked;

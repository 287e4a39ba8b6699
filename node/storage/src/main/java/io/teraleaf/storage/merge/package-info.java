/** Which runs to merge, and the merging of their rows. */
@NullMarked
package io.teraleaf.storage.merge;

import org.jspecify.annotations.NullMarked;

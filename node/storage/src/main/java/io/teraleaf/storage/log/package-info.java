/** The ordered log of a partition. It knows nothing of what its records mean. */
@NullMarked
package io.teraleaf.storage.log;

import org.jspecify.annotations.NullMarked;

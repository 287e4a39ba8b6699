/** The memory of rows on their way to segments, and back-pressure on their writers. */
@NullMarked
package io.teraleaf.storage.memory;

import org.jspecify.annotations.NullMarked;

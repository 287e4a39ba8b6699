/** What the log and the checkpoint of a partition describe, and their records. */
@NullMarked
package io.teraleaf.storage.state;

import org.jspecify.annotations.NullMarked;

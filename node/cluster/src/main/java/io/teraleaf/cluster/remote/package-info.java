/** The leaf interface as messages between nodes. */
@NullMarked
package io.teraleaf.cluster.remote;

import org.jspecify.annotations.NullMarked;

/** Limits how many long queries an aggregator runs at once, and queues the others. */
@NullMarked
package io.teraleaf.server.admission;

import org.jspecify.annotations.NullMarked;

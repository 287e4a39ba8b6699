/** What a node tells Prometheus. */
@NullMarked
package io.teraleaf.server.metrics;

import org.jspecify.annotations.NullMarked;

/** A whole node, assembled from its configuration without Quarkus. */
@NullMarked
package io.teraleaf.server.node;

import org.jspecify.annotations.NullMarked;

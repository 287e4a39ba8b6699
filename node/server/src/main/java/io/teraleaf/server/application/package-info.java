/** The Quarkus side of a node: its lifetime and its HTTP routes. */
@NullMarked
package io.teraleaf.server.application;

import org.jspecify.annotations.NullMarked;

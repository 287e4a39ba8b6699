/** Runs the statements of a connection, and keeps its state between them. */
@NullMarked
package io.teraleaf.server.session;

import org.jspecify.annotations.NullMarked;

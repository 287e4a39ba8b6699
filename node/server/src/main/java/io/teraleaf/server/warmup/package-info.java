/** Loads and compiles the engine's code before a node takes its first statement. */
@NullMarked
package io.teraleaf.server.warmup;

import org.jspecify.annotations.NullMarked;

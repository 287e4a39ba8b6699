/** The processors and memory nodes that a process was really given. */
@NullMarked
package io.teraleaf.core.hardware;

import org.jspecify.annotations.NullMarked;

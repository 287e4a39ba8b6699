/** The node as a process of the operating system, and a local cluster of such processes. */
@NullMarked
package io.teraleaf.server.process;

import org.jspecify.annotations.NullMarked;

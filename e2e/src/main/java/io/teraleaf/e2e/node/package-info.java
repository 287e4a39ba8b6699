/** Runs the packaged product as a child process. */
@NullMarked
package io.teraleaf.e2e.node;

import org.jspecify.annotations.NullMarked;

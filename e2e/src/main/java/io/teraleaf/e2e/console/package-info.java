/** Terminal input and output shared by the demo and the benchmarks. */
@NullMarked
package io.teraleaf.e2e.console;

import org.jspecify.annotations.NullMarked;

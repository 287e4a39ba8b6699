/** Compiles hot expressions to bytecode, and decides what serves each batch. */
@NullMarked
package io.teraleaf.execution.compiler;

import org.jspecify.annotations.NullMarked;

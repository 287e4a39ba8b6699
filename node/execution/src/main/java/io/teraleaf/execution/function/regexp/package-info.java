/** Regular expressions: MySQL's syntax on the JDK's matcher, with a limit on each match's work. */
@NullMarked
package io.teraleaf.execution.function.regexp;

import org.jspecify.annotations.NullMarked;

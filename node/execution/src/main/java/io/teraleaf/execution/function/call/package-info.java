/** How a function is declared, and what it is given when it runs. */
@NullMarked
package io.teraleaf.execution.function.call;

import org.jspecify.annotations.NullMarked;

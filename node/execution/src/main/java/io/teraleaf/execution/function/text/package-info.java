/** Functions of strings. A binary string's characters are its bytes. */
@NullMarked
package io.teraleaf.execution.function.text;

import org.jspecify.annotations.NullMarked;

/** SQL types, their values and collations. */
@NullMarked
package io.teraleaf.core.type;

import org.jspecify.annotations.NullMarked;

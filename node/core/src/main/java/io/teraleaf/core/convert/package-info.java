/** Values between types and text, by MySQL's rules. */
@NullMarked
package io.teraleaf.core.convert;

import org.jspecify.annotations.NullMarked;

/** The tokens of SQL text, and the values that its literals spell. */
@NullMarked
package io.teraleaf.sql.text;

import org.jspecify.annotations.NullMarked;

/** From SQL text to syntax trees. */
@NullMarked
package io.teraleaf.sql.parser;

import org.jspecify.annotations.NullMarked;

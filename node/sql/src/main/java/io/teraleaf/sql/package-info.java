/** From SQL text to statements that are ready to run. */
@NullMarked
package io.teraleaf.sql;

import org.jspecify.annotations.NullMarked;

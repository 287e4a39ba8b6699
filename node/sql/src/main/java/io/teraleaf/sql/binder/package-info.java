/** Resolves the names in a syntax tree, types its expressions and builds its plan. */
@NullMarked
package io.teraleaf.sql.binder;

import org.jspecify.annotations.NullMarked;

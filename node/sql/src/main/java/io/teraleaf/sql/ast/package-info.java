/** Statements as written: immutable syntax trees whose names are not yet resolved. */
@NullMarked
package io.teraleaf.sql.ast;

import org.jspecify.annotations.NullMarked;

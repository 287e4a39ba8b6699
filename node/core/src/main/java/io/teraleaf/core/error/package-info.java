/** Errors as a MySQL client sees them. */
@NullMarked
package io.teraleaf.core.error;

import org.jspecify.annotations.NullMarked;

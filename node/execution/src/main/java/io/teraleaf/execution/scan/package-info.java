/** Reads tables in parallel morsels, skipping segments and filtering on codes. */
@NullMarked
package io.teraleaf.execution.scan;

import org.jspecify.annotations.NullMarked;

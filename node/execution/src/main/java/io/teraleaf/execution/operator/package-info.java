/** The operators of a running plan. */
@NullMarked
package io.teraleaf.execution.operator;

import org.jspecify.annotations.NullMarked;

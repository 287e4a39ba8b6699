/** Sends fragments, and the rows that their joins need, to the leaves. */
@NullMarked
package io.teraleaf.execution.exchange;

import org.jspecify.annotations.NullMarked;

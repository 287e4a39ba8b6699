/** Functions of dates and times. */
@NullMarked
package io.teraleaf.execution.function.time;

import org.jspecify.annotations.NullMarked;

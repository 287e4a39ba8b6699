/**
 * Window functions. Rows are sorted and cut into pages, and each function reads them through
 * cursors that hold one page at a time, so neither a partition nor a frame has to fit in memory.
 */
@NullMarked
package io.teraleaf.execution.window;

import org.jspecify.annotations.NullMarked;

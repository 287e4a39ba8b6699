/** What statements have cost: figures for each shape, and a list of the slow ones. */
@NullMarked
package io.teraleaf.server.workload;

import org.jspecify.annotations.NullMarked;

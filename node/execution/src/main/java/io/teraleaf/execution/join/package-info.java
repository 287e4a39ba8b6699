/** The hash table of a join, and its probing. */
@NullMarked
package io.teraleaf.execution.join;

import org.jspecify.annotations.NullMarked;

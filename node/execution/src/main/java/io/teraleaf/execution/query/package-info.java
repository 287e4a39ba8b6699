/** What a running query is given, and how it reaches leaves and tables. */
@NullMarked
package io.teraleaf.execution.query;

import org.jspecify.annotations.NullMarked;

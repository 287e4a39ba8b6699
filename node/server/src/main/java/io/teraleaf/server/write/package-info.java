/** INSERT and LOAD DATA: from a bound statement to rows of its table. */
@NullMarked
package io.teraleaf.server.write;

import org.jspecify.annotations.NullMarked;

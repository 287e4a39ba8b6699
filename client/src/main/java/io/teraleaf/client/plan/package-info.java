/** The first pass of an import: what each column holds, and how its cells become values. */
@NullMarked
package io.teraleaf.client.plan;

import org.jspecify.annotations.NullMarked;

/** Seeded, invented stock trades, and their CSV form. */
@NullMarked
package io.teraleaf.e2e.trades;

import org.jspecify.annotations.NullMarked;

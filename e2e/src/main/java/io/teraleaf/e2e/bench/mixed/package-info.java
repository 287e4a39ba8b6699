/** Transactions, dashboards, crowds of clients and overload, on one node at once. */
@NullMarked
package io.teraleaf.e2e.bench.mixed;

import org.jspecify.annotations.NullMarked;

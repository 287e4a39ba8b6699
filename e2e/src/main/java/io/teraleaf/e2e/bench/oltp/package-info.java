/** The benchmark of transactions, seeks and selective joins. */
@NullMarked
package io.teraleaf.e2e.bench.oltp;

import org.jspecify.annotations.NullMarked;

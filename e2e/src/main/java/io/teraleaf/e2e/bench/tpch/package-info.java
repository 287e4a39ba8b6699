/** The TPC-H queries beside DuckDB. Data and queries come from the library io.trino.tpch. */
@NullMarked
package io.teraleaf.e2e.bench.tpch;

import org.jspecify.annotations.NullMarked;

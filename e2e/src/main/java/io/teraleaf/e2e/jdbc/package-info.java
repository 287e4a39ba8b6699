/** Short ways to run and time statements through JDBC. */
@NullMarked
package io.teraleaf.e2e.jdbc;

import org.jspecify.annotations.NullMarked;

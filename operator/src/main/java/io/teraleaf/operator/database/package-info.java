/** SQL to a cluster: sessions on its aggregators, and what its listings say. */
@NullMarked
package io.teraleaf.operator.database;

import org.jspecify.annotations.NullMarked;

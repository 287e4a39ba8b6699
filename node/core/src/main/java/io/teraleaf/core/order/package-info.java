/** Hashing, comparing and sorting rows as their types and collations require. */
@NullMarked
package io.teraleaf.core.order;

import org.jspecify.annotations.NullMarked;

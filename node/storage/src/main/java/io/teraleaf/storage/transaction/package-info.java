/** Transactions from their first append to their outcome. */
@NullMarked
package io.teraleaf.storage.transaction;

import org.jspecify.annotations.NullMarked;

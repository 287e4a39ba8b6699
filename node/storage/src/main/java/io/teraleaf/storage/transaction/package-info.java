/** Transactions from their first write to their outcome, with their locks and unique keys. */
@NullMarked
package io.teraleaf.storage.transaction;

import org.jspecify.annotations.NullMarked;

/** Accounts, their passwords and their privileges, as the catalog keeps them. */
@NullMarked
package io.teraleaf.core.access;

import org.jspecify.annotations.NullMarked;

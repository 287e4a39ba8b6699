/** Who may log in, and how statements change the accounts. */
@NullMarked
package io.teraleaf.server.account;

import org.jspecify.annotations.NullMarked;

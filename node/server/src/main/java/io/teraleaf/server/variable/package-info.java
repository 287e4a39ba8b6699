/** System and user variables: their declarations, and the values of one connection. */
@NullMarked
package io.teraleaf.server.variable;

import org.jspecify.annotations.NullMarked;

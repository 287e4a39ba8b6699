/** The commands that speak only the MySQL protocol, and so run anywhere that reaches a node. */
@NullMarked
package io.teraleaf.client;

import org.jspecify.annotations.NullMarked;

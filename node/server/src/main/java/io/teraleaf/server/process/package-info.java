/** The connections of a node, as SHOW PROCESSLIST and KILL see them. */
@NullMarked
package io.teraleaf.server.process;

import org.jspecify.annotations.NullMarked;

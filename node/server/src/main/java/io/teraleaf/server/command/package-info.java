/** The command line. It is read before Quarkus starts, so that a mistake opens no port. */
@NullMarked
package io.teraleaf.server.command;

import org.jspecify.annotations.NullMarked;

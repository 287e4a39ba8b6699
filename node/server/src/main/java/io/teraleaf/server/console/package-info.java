/** The web console: its files, its sign-ins, and the statements that its pages run over HTTP. */
@NullMarked
package io.teraleaf.server.console;

import org.jspecify.annotations.NullMarked;

/** Cuts a script into statements and the shell's own commands, as the {@code mysql} client does. */
@NullMarked
package io.teraleaf.client.script;

import org.jspecify.annotations.NullMarked;

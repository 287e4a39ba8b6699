/** Backups in a folder of this machine. */
@NullMarked
package io.teraleaf.server.backup;

import org.jspecify.annotations.NullMarked;

/** TeraleafBackup and its retention, and the restore with which a cluster may start. */
@NullMarked
package io.teraleaf.operator.backup;

import org.jspecify.annotations.NullMarked;

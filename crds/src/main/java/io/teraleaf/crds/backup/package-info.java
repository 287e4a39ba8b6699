/** The TeraleafBackup resource. */
@NullMarked
package io.teraleaf.crds.backup;

import org.jspecify.annotations.NullMarked;

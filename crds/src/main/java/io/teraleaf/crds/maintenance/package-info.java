/** The IndexMaintenance resource. */
@NullMarked
package io.teraleaf.crds.maintenance;

import org.jspecify.annotations.NullMarked;

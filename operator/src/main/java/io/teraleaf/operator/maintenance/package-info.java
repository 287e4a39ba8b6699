/** IndexMaintenance: moving, rebuilding and optimizing, one leaf after another. */
@NullMarked
package io.teraleaf.operator.maintenance;

import org.jspecify.annotations.NullMarked;

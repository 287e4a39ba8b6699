/** Work whose clients remember what they were told, and the checks of what is stored against it. */
@NullMarked
package io.teraleaf.e2e.workload;

import org.jspecify.annotations.NullMarked;

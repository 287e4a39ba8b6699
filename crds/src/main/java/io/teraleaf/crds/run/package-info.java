/** What the resources that do their work in runs, once or on a schedule, have in common. */
@NullMarked
package io.teraleaf.crds.run;

import org.jspecify.annotations.NullMarked;

/** What the operator tells people: conditions, events and metrics. */
@NullMarked
package io.teraleaf.operator.report;

import org.jspecify.annotations.NullMarked;

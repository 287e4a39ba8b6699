/** The durable counters behind AUTO_INCREMENT. */
@NullMarked
package io.teraleaf.cluster.sequence;

import org.jspecify.annotations.NullMarked;

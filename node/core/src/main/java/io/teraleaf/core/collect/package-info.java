/** What the JDK's collections lack. */
@NullMarked
package io.teraleaf.core.collect;

import org.jspecify.annotations.NullMarked;

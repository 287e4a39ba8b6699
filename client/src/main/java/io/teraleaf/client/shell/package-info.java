/** {@code teraleaf sql}: runs what is typed or piped in, and prints the results. */
@NullMarked
package io.teraleaf.client.shell;

import org.jspecify.annotations.NullMarked;

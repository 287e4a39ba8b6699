/** The export command. */
@NullMarked
package io.teraleaf.client.export;

import org.jspecify.annotations.NullMarked;

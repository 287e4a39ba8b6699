/** Prints results as they arrive: as tables, CSV or JSON. */
@NullMarked
package io.teraleaf.client.display;

import org.jspecify.annotations.NullMarked;

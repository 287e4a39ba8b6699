/** Builds the container images with Jib, from what {@code ./dev} has packaged. */
@NullMarked
package io.teraleaf.images;

import org.jspecify.annotations.NullMarked;

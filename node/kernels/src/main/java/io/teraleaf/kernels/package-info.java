/** The inner loops of a scan. This is the only package that uses the Vector API. */
@NullMarked
package io.teraleaf.kernels;

import org.jspecify.annotations.NullMarked;

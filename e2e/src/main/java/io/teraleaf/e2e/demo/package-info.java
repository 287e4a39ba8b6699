/** The first thing a newcomer runs. */
@NullMarked
package io.teraleaf.e2e.demo;

import org.jspecify.annotations.NullMarked;

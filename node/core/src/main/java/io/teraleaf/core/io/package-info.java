/** The one way to the disk, so that tests can crash and damage it. */
@NullMarked
package io.teraleaf.core.io;

import org.jspecify.annotations.NullMarked;

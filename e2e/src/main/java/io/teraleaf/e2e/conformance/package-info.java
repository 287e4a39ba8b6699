/** Runs the files of the sqllogictest corpus over the wire. */
@NullMarked
package io.teraleaf.e2e.conformance;

import org.jspecify.annotations.NullMarked;

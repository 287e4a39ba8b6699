/** The tables of {@code information_schema}. */
@NullMarked
package io.teraleaf.server.information;

import org.jspecify.annotations.NullMarked;

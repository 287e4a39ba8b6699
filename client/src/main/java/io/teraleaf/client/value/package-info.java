/** The ways in which people spell numbers, dates and missing values. */
@NullMarked
package io.teraleaf.client.value;

import org.jspecify.annotations.NullMarked;

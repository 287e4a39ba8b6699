/** Runs plans: whole queries on an aggregator and fragments on a leaf. */
@NullMarked
package io.teraleaf.execution;

import org.jspecify.annotations.NullMarked;

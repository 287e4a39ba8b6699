/** The Quarkus application: its settings, leader election, and HTTP routes. */
@NullMarked
package io.teraleaf.operator.application;

import org.jspecify.annotations.NullMarked;

/**
 * Decides the next step and the conditions from a spec and what is observed. Nothing here has a
 * client, a clock or a memory, so an operator that is killed at any point goes on as it would have.
 */
@NullMarked
package io.teraleaf.operator.plan;

import org.jspecify.annotations.NullMarked;

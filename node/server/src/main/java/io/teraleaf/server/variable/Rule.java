package io.teraleaf.server.variable;

import io.teraleaf.core.type.Value;

/** Decides what a system variable may be set to. */
interface Rule {
  /** Gives the value to store, in its usual spelling, or fails with the reason. */
  Value accept(Proposal proposal);
}

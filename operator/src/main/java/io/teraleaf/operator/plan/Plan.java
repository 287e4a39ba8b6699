package io.teraleaf.operator.plan;

import io.teraleaf.operator.report.Finding;

/** The next step, with the reason and the message that the conditions and events give for it. */
public record Plan(Step step, String reason, String message) {
  static Plan await(String reason, String message) {
    return new Plan(Step.Idle.WAIT, reason, message);
  }

  /** The database's refusal of a declaration need not say which one it is about. */
  public Finding explain(Finding refusal) {
    return Declarations.REASONS.contains(reason)
        ? Finding.yes(refusal.reason(), message + " failed: " + refusal.message())
        : refusal;
  }

  public static Plan blocked(String reason, String message) {
    return new Plan(Step.Idle.BLOCKED, reason, message);
  }
}

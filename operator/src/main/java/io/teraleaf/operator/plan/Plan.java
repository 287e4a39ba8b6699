package io.teraleaf.operator.plan;

/** The next step, with the reason and the message that the conditions and events give for it. */
public record Plan(Step step, String reason, String message) {
  static Plan await(String reason, String message) {
    return new Plan(Step.Idle.WAIT, reason, message);
  }

  public static Plan blocked(String reason, String message) {
    return new Plan(Step.Idle.BLOCKED, reason, message);
  }
}

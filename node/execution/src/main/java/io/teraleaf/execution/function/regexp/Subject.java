package io.teraleaf.execution.function.regexp;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.expression.EvaluationContext;

/**
 * The text that is being matched. It counts the matcher's steps, and ends a match that has had its
 * share.
 */
final class Subject implements CharSequence {
  static final long BASE_STEPS = 20_000_000;
  static final long STEPS_PER_CHARACTER = 100;

  private static final int STEPS_BETWEEN_CHECKS = 1 << 16;

  private final EvaluationContext statement;
  private String text = "";
  private long stepsLeft;
  private int untilCheck = STEPS_BETWEEN_CHECKS;

  Subject(EvaluationContext statement) {
    this.statement = statement;
  }

  void reset(String value) {
    text = value;
    stepsLeft = BASE_STEPS + STEPS_PER_CHARACTER * value.length();
  }

  @Override
  public int length() {
    step();
    return text.length();
  }

  @Override
  public char charAt(int index) {
    step();
    return text.charAt(index);
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }

  private void step() {
    if (--untilCheck == 0) {
      check();
    }
  }

  private void check() {
    untilCheck = STEPS_BETWEEN_CHECKS;
    statement.checkCancelled();
    stepsLeft -= STEPS_BETWEEN_CHECKS;
    if (stepsLeft < 0) {
      throw new SqlException(
          ErrorCode.REGEXP_TIMEOUT,
          "Timeout exceeded in regular expression match. A value may take %s steps, and %s more for each character"
              .formatted(BASE_STEPS, STEPS_PER_CHARACTER));
    }
  }
}

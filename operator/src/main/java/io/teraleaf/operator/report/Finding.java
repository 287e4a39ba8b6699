package io.teraleaf.operator.report;

/**
 * The content of a condition.
 *
 * @param reason one word in camel case, for programs
 * @param message a sentence for a person
 */
public record Finding(boolean holds, String reason, String message) {
  private static final int MAX_MESSAGE_CHARS = 1000;

  public Finding {
    if (message.length() > MAX_MESSAGE_CHARS) {
      message = message.substring(0, MAX_MESSAGE_CHARS - 3) + "...";
    }
  }

  public static Finding yes(String reason, String message) {
    return new Finding(true, reason, message);
  }

  public static Finding no(String reason, String message) {
    return new Finding(false, reason, message);
  }
}

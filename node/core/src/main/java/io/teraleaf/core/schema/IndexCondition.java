package io.teraleaf.core.schema;

import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.Value;

/**
 * The rows that a partial index is for: those for which this is true.
 *
 * @param text as it was written, but for comments and spacing
 * @param expression bound to the table's columns, and encoded as in a plan
 * @param timeZone with {@code dateOrder}, the settings under which it is always evaluated
 */
public record IndexCondition(
    String text, Value.OfBytes expression, String timeZone, DateOrder dateOrder) {
  public static final int MAX_TEXT_LENGTH = 16_384;
}

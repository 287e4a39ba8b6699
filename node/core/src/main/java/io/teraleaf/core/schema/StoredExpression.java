package io.teraleaf.core.schema;

import io.teraleaf.core.type.Value;
import java.util.List;

/**
 * An expression over one row of a table: a check, a default or the value of a generated column.
 *
 * @param text in the default {@code sql_mode}'s spelling, without parentheses around all of it
 * @param columns the names of the columns that it reads, so that others may come, go and move
 * @param bound encoded as in a plan; its column {@code i} is the one that {@code columns} names
 *     there, and a TIMESTAMP is in the writer's time zone
 */
public record StoredExpression(String text, List<String> columns, Value.OfBytes bound) {
  public static final int MAX_TEXT_LENGTH = 16_384;

  public boolean reads(String column) {
    return columns.stream().anyMatch(column::equalsIgnoreCase);
  }
}

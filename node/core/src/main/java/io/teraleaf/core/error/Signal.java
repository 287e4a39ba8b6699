package io.teraleaf.core.error;

import java.util.Map;

/** What SIGNAL or RESIGNAL says of a condition, in place of its {@link ErrorCode}. */
public record Signal(int number, String sqlState, Map<ConditionItem, String> items) {
  public Signal {
    items = Map.copyOf(items);
  }
}

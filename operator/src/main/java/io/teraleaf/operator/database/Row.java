package io.teraleaf.operator.database;

import java.util.Map;
import java.util.Optional;

/** A row of a result, by column label in upper case. NULL is left out. */
public record Row(Map<String, String> values) {
  public Optional<String> optional(String column) {
    return Optional.ofNullable(values.get(column));
  }

  /** Empty for NULL. */
  public String text(String column) {
    return optional(column).orElse("");
  }

  /** 0 for NULL. */
  public long number(String column) {
    return optional(column).map(Long::parseLong).orElse(0L);
  }

  public boolean flag(String column) {
    return number(column) != 0;
  }
}

package io.teraleaf.mysql.handler;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;

/** The value that a client gives for a {@code ?}, in the type that it chose. */
public record Argument(SqlType type, Value value) {
  public static final Argument NULL = new Argument(SqlType.NULL, Value.NULL);
}

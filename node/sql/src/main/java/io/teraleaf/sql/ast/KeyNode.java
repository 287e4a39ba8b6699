package io.teraleaf.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key as written. */
public record KeyNode(
    Kind kind,
    @Nullable String name,
    List<Part> parts,
    boolean hash,
    String comment,
    @Nullable Condition condition) {
  /** The WHERE of a partial index, with its text. */
  public record Condition(ExpressionNode expression, String text) {}

  public enum Kind {
    PRIMARY,
    UNIQUE,
    PLAIN,
    SHARD,
    SORT
  }

  /** A column of a key; {@code prefix} says that a length follows its name. */
  public record Part(String column, boolean prefix, boolean descending) {}

  public boolean isIndex() {
    return kind != Kind.SHARD && kind != Kind.SORT;
  }

  /** The key that an attribute of a column asks for. */
  public static KeyNode ofColumn(Kind kind, String column) {
    return new KeyNode(kind, null, List.of(new Part(column, false, false)), false, "", null);
  }
}

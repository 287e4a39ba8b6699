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
    @Nullable Condition condition,
    boolean invisible) {
  /** The WHERE of a partial index, with its text. */
  public record Condition(ExpressionNode expression, String text) {}

  public enum Kind {
    PRIMARY,
    UNIQUE,
    PLAIN,
    SHARD,
    SORT
  }

  /**
   * A part of a key.
   *
   * @param column a name, or the text of an expression
   * @param prefix the length that follows a name, or 0
   */
  public record Part(String column, boolean isExpression, long prefix, boolean descending) {
    public static Part of(String column) {
      return new Part(column, false, 0, false);
    }
  }

  public boolean isIndex() {
    return kind != Kind.SHARD && kind != Kind.SORT;
  }

  /** The key that an attribute of a column asks for. */
  public static KeyNode ofColumn(Kind kind, String column) {
    return of(kind, null, List.of(Part.of(column)));
  }

  public static KeyNode of(Kind kind, @Nullable String name, List<Part> parts) {
    return new KeyNode(kind, name, parts, false, "", null, false);
  }

  public KeyNode withParts(List<Part> changed) {
    return new KeyNode(kind, name, changed, hash, comment, condition, invisible);
  }
}

package io.teraleaf.sql.ast;

import io.teraleaf.core.schema.ForeignKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CHECK or a foreign key as written. */
public sealed interface ConstraintNode {
  @Nullable String name();

  /** With {@code column}, it is an attribute of that column, and may read no other. */
  record Check(
      @Nullable String name,
      ExpressionNode.Spelled condition,
      boolean enforced,
      @Nullable String column)
      implements ConstraintNode {}

  /** Without {@code parentColumns}, it refers to the primary key. */
  record Foreign(
      @Nullable String name,
      @Nullable String indexName,
      List<String> columns,
      TableNode parent,
      List<String> parentColumns,
      ForeignKey.Action onDelete,
      ForeignKey.Action onUpdate)
      implements ConstraintNode {}

  /** What a statement says that a constraint is; ANY after the word CONSTRAINT. */
  enum Kind {
    CHECK,
    FOREIGN,
    ANY
  }
}

package io.teraleaf.sql.ast;

import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.ast.StatementNode.ColumnNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One action of an ALTER TABLE, as written. */
public sealed interface Alteration {
  /** Without a place, the column comes last. */
  record AddColumn(ColumnNode column, @Nullable Place place) implements Alteration {}

  /** CHANGE or MODIFY. Without a place, the column stays where it is. */
  record ChangeColumn(String name, ColumnNode column, @Nullable Place place)
      implements Alteration {}

  /** SET DEFAULT, or without a value DROP DEFAULT. */
  record ChangeDefault(String column, @Nullable ExpressionNode value) implements Alteration {}

  record RenameColumn(String name, String newName) implements Alteration {}

  record HideColumn(String name, boolean invisible) implements Alteration {}

  record HideKey(String name, boolean invisible) implements Alteration {}

  record DropColumn(String name) implements Alteration {}

  record AddKey(KeyNode key) implements Alteration {}

  record RenameKey(String name, String newName) implements Alteration {}

  record DropKey(String name) implements Alteration {}

  record AddConstraint(ConstraintNode constraint) implements Alteration {}

  record DropConstraint(ConstraintNode.Kind kind, String name) implements Alteration {}

  record EnforceCheck(ConstraintNode.Kind kind, String name, boolean enforced)
      implements Alteration {}

  record RenameTable(TableNode target) implements Alteration {}

  /** Without a collation, to the database's. */
  record ConvertText(@Nullable Collation collation) implements Alteration {}

  /** The default for the columns that are added or changed from now on. */
  record SetCollation(Collation collation) implements Alteration {}

  record SetComment(String comment) implements Alteration {}

  record SetAutoIncrement(long next) implements Alteration {}

  record SetSparse(boolean sparse) implements Alteration {}

  /** See {@link TableOptions#withHints}. */
  record SetHints(List<String> hints) implements Alteration {}

  /** The actions of a clause with IF EXISTS, or else IF NOT EXISTS. */
  record Conditional(Subject subject, String name, boolean ifExists, List<Alteration> actions)
      implements Alteration {}

  /** FORCE. */
  record Rewrite() implements Alteration {}

  record Algorithm(Way way) implements Alteration {}

  /** LOCK = NONE. */
  record KeepWritable() implements Alteration {}

  /** AFTER a column, or else FIRST. */
  record Place(@Nullable String after) {}

  /** What a name is looked for among. A CONSTRAINT may be of either kind, or a unique key. */
  enum Subject {
    COLUMN,
    KEY,
    CHECK,
    FOREIGN_KEY,
    CONSTRAINT;

    public static Subject of(ConstraintNode.Kind kind) {
      return switch (kind) {
        case CHECK -> CHECK;
        case FOREIGN -> FOREIGN_KEY;
        case ANY -> CONSTRAINT;
      };
    }
  }

  enum Way {
    INSTANT,
    INPLACE,
    COPY
  }
}

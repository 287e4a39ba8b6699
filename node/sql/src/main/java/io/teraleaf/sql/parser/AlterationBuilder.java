package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.Alteration.Conditional;
import io.teraleaf.sql.ast.Alteration.Subject;
import io.teraleaf.sql.ast.ConstraintNode;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.ColumnNode;
import io.teraleaf.sql.text.CharacterSets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds ALTER TABLE and RENAME TABLE from the parse tree. */
final class AlterationBuilder {
  private final Source source;
  private final ExpressionBuilder expressions;
  private final List<Alteration> actions = new ArrayList<>();

  AlterationBuilder(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  static StatementNode renameTables(SqlParser.RenameTablesContext context) {
    return new StatementNode.RenameTablesNode(
        context.renaming().stream()
            .map(pair -> new StatementNode.Renaming(Source.table(pair.from), Source.table(pair.to)))
            .toList());
  }

  StatementNode alterTable(SqlParser.AlterTableContext context) {
    List<SqlParser.CreateOptionContext> options = new ArrayList<>();
    for (SqlParser.AlterationContext alteration : context.alteration()) {
      if (alteration instanceof SqlParser.ChangeOptionsContext change) {
        options.addAll(change.createOption());
      } else if (Trees.all(alteration, SqlParser.IfExistsContext.class).isEmpty()) {
        add(alteration);
      } else {
        int first = actions.size();
        add(alteration);
        makeConditional(first);
      }
    }
    actions.addAll(new OptionBuilder(source).optionChanges(options));
    return new StatementNode.AlterTableNode(
        Source.table(context.tableName()), List.copyOf(actions));
  }

  private void add(SqlParser.AlterationContext alteration) {
    switch (alteration) {
      case SqlParser.AlterHowContext how -> addOption(how.alterOption());
      case SqlParser.AddElementsContext add ->
          add.tableElement()
              .forEach(element -> addElement(element, null, add.ifNotExists() != null));
      case SqlParser.AddElementContext add ->
          addElement(add.tableElement(), add.columnPlace(), add.ifNotExists() != null);
      case SqlParser.ChangeColumnContext change -> changeColumn(change);
      case SqlParser.ChangeDefaultContext change ->
          actions.add(
              new Alteration.ChangeDefault(
                  Source.name(change.identifier()),
                  change.defaultValue() == null
                      ? null
                      : definitions().defaultValue(change.defaultValue())));
      case SqlParser.ChangeVisibilityContext change -> {
        String name = Source.name(change.identifier());
        boolean invisible = change.visibility().invisible != null;
        actions.add(
            change.index == null
                ? new Alteration.HideColumn(name, invisible)
                : new Alteration.HideKey(name, invisible));
      }
      case SqlParser.DropKeyContext drop ->
          actions.add(
              new Alteration.DropKey(
                  drop.identifier() == null
                      ? IndexSchema.PRIMARY_NAME
                      : Source.name(drop.identifier())));
      case SqlParser.DropConstraintContext drop ->
          actions.add(
              new Alteration.DropConstraint(
                  ConstraintBuilder.kind(drop.kind), Source.name(drop.identifier())));
      case SqlParser.EnforceCheckContext enforce ->
          actions.add(
              new Alteration.EnforceCheck(
                  ConstraintBuilder.kind(enforce.kind),
                  Source.name(enforce.identifier()),
                  enforce.enforcement().not == null));
      case SqlParser.DropColumnContext drop ->
          actions.add(new Alteration.DropColumn(Source.name(drop.identifier())));
      case SqlParser.RenameColumnContext rename ->
          actions.add(
              new Alteration.RenameColumn(Source.name(rename.old), Source.name(rename.name)));
      case SqlParser.RenameKeyContext rename ->
          actions.add(new Alteration.RenameKey(Source.name(rename.old), Source.name(rename.name)));
      case SqlParser.RenameToContext rename ->
          actions.add(new Alteration.RenameTable(Source.table(rename.tableName())));
      case SqlParser.ConvertTextContext convert ->
          actions.add(new Alteration.ConvertText(collation(convert)));
      case SqlParser.ForceRewriteContext _ -> actions.add(new Alteration.Rewrite());
      // As in InnoDB, keys cannot be switched off.
      case SqlParser.SwitchKeysContext _ -> {}
      case SqlParser.PartitionRowsContext _,
          SqlParser.RemovePartitioningContext _,
          SqlParser.OrderRowsContext _ -> {}
      default -> throw new AssertionError(alteration.getClass());
    }
  }

  private void addOption(SqlParser.AlterOptionContext option) {
    new KeyBuilder(source, expressions).checkOptions(List.of(option));
    switch (Source.upperCase(option.getStop())) {
      case "DEFAULT", "SHARED", "EXCLUSIVE" -> {}
      case "NONE" -> actions.add(new Alteration.KeepWritable());
      case String way -> actions.add(new Alteration.Algorithm(Alteration.Way.valueOf(way)));
    }
  }

  private void addElement(
      SqlParser.TableElementContext element,
      SqlParser.@Nullable ColumnPlaceContext place,
      boolean ifNotExists) {
    int first = actions.size();
    DefinitionBuilder definitions = definitions();
    Optional<ColumnNode> column = definitions.element(element);
    if (column.isEmpty() && place != null) {
      throw source.errorAt(place.getStart());
    }
    column.ifPresent(added -> actions.add(new Alteration.AddColumn(added, place(place))));
    actions.addAll(definitions.additions());
    if (ifNotExists || !Trees.all(element, SqlParser.IfNotExistsContext.class).isEmpty()) {
      makeConditional(first);
    }
  }

  /** Lets the actions from an index on depend on whether what the first of them names exists. */
  private void makeConditional(int first) {
    List<Alteration> clause = actions.subList(first, actions.size());
    if (!clause.isEmpty()) {
      Alteration conditional = conditional(List.copyOf(clause));
      clause.clear();
      actions.add(conditional);
    }
  }

  private static Alteration conditional(List<Alteration> clause) {
    return switch (clause.getFirst()) {
      case Alteration.AddColumn add ->
          new Conditional(Subject.COLUMN, add.column().name(), false, clause);
      case Alteration.ChangeColumn change ->
          new Conditional(Subject.COLUMN, change.name(), true, clause);
      case Alteration.DropColumn(String name) ->
          new Conditional(Subject.COLUMN, name, true, clause);
      case Alteration.AddKey(KeyNode key) ->
          new Conditional(
              Subject.KEY,
              key.kind() == KeyNode.Kind.PRIMARY
                  ? IndexSchema.PRIMARY_NAME
                  : Objects.requireNonNullElse(
                      key.name(), key.parts().isEmpty() ? "" : key.parts().getFirst().column()),
              false,
              clause);
      case Alteration.DropKey(String name) -> new Conditional(Subject.KEY, name, true, clause);
      case Alteration.AddConstraint(ConstraintNode.Check check) ->
          new Conditional(Subject.CHECK, nameOf(check), false, clause);
      case Alteration.AddConstraint(ConstraintNode.Foreign key) ->
          new Conditional(Subject.FOREIGN_KEY, nameOf(key), false, clause);
      case Alteration.DropConstraint drop ->
          new Conditional(Subject.of(drop.kind()), drop.name(), true, clause);
      default -> throw new AssertionError(clause);
    };
  }

  private static String nameOf(ConstraintNode constraint) {
    if (constraint.name() == null) {
      throw SqlException.notSupported("IF NOT EXISTS without CONSTRAINT and a name");
    }
    return constraint.name();
  }

  private void changeColumn(SqlParser.ChangeColumnContext change) {
    DefinitionBuilder definitions = definitions();
    ColumnNode column =
        definitions
            .element(change.tableElement())
            .orElseThrow(() -> source.errorAt(change.tableElement().getStart()));
    actions.add(
        new Alteration.ChangeColumn(
            change.old == null ? column.name() : Source.name(change.old),
            column,
            place(change.columnPlace())));
    actions.addAll(definitions.additions());
  }

  private static Alteration.@Nullable Place place(SqlParser.@Nullable ColumnPlaceContext place) {
    return place == null
        ? null
        : new Alteration.Place(place.identifier() == null ? null : Source.name(place.identifier()));
  }

  private static @Nullable Collation collation(SqlParser.ConvertTextContext convert) {
    String characterSet =
        convert.characterSetName() == null ? null : Source.name(convert.characterSetName());
    String collation =
        convert.collation() == null ? null : Source.name(convert.collation().characterSetName());
    return characterSet == null && collation == null
        ? null
        : CharacterSets.choose(characterSet, collation, Collation.DEFAULT);
  }

  private DefinitionBuilder definitions() {
    return new DefinitionBuilder(source, expressions);
  }
}

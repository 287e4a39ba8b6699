package io.teraleaf.sql.parser;

import io.teraleaf.sql.ast.StatementNode;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;

/** Finds what a definition asks for and does not get, but that must not stop a dump's restore. */
final class Omissions {
  private Omissions() {}

  /** The statement, with a warning for each kind of omission. */
  static StatementNode noted(Source source, StatementNode statement, ParserRuleContext tree) {
    if (!(statement instanceof StatementNode.Definition)) {
      return statement;
    }
    List<String> warnings =
        Trees.all(tree, ParserRuleContext.class).stream()
            .flatMap(part -> warning(source, part).stream())
            .distinct()
            .toList();
    return warnings.isEmpty() ? statement : new StatementNode.WarnedNode(statement, warnings);
  }

  private static Optional<String> warning(Source source, ParserRuleContext part) {
    return switch (part) {
      case SqlParser.FullTextContext _ ->
          Optional.of("A FULLTEXT key was left out, as there is no full-text search");
      case SqlParser.PartitionRuleContext rule -> {
        if (rule.kind != null && !Source.upperCase(rule.kind).matches("HASH|LIST")) {
          throw source.errorAt(rule.kind);
        }
        yield Optional.of("PARTITION BY was left out, as the shard key places the rows");
      }
      case SqlParser.OrderRowsContext _ ->
          Optional.of("ORDER BY was left out, as the sort key orders the rows");
      case SqlParser.RemovePartitioningContext _ ->
          Optional.of("REMOVE PARTITIONING changed nothing, as the shard key places the rows");
      case SqlParser.ReferenceActionContext action when action.toDefault != null ->
          Optional.of("SET DEFAULT became RESTRICT, which is how InnoDB treats it");
      // The ways to match differ only where some columns are NULL and others are not.
      case SqlParser.ForeignKeyContext key when key.keyParts().keyPart().size() > 1 ->
          Optional.ofNullable(key.references().matching)
              .map(Source::upperCase)
              .filter(way -> !way.equals("SIMPLE"))
              .map(way ->
                  "MATCH "
                      + way
                      + " was left out: as in InnoDB, a key with any NULL needs no parent");
      case SqlParser.CreateOptionContext option -> Engines.substitution(source, option);
      case SqlParser.DataTypeContext type ->
          TypeBuilder.standInLength(type)
              .map(length ->
                  "%s became CHAR(%s), which does not check its values, and compares and sorts them as text"
                      .formatted(Source.upperCase(type.getStart()), length));
      default ->
          leavesOut(part)
              ? Optional.of(
                  "A key on an expression was left out, as it is not unique and no query would use it")
              : Optional.empty();
    };
  }

  /** Whether a part of a statement defines a key that is not made. */
  static boolean leavesOut(ParserRuleContext part) {
    return switch (part) {
      case SqlParser.KeyContext key ->
          key.primary == null && key.unique == null && hasExpression(key.keyParts());
      case SqlParser.CreateIndexContext create ->
          create.unique == null && hasExpression(create.keyParts());
      default -> false;
    };
  }

  static boolean hasExpression(SqlParser.KeyPartsContext parts) {
    return parts.keyPart().stream().anyMatch(part -> part.identifier() == null);
  }
}

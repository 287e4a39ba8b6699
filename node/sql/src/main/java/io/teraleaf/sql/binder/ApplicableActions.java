package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.Alteration.Subject;
import io.teraleaf.sql.ast.ConstraintNode;
import io.teraleaf.sql.describe.TableKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Leaves out, with a warning, the actions of an ALTER TABLE that have nothing to do. */
final class ApplicableActions {
  private final TableSchema table;
  private final List<Alteration> kept = new ArrayList<>();

  private ApplicableActions(TableSchema table) {
    this.table = table;
  }

  /** Also those whose condition may not hold. */
  static List<Alteration> all(List<Alteration> written) {
    return written.stream()
        .flatMap(action ->
            action instanceof Alteration.Conditional clause
                ? clause.actions().stream()
                : Stream.of(action))
        .toList();
  }

  static List<Alteration> of(BindingContext context, TableSchema table, List<Alteration> written) {
    ApplicableActions actions = new ApplicableActions(table);
    for (Alteration action : written) {
      switch (action) {
        case Alteration.Conditional clause
            when actions.exists(clause.subject(), clause.name()) == clause.ifExists() ->
            actions.kept.addAll(clause.actions());
        case Alteration.Conditional clause ->
            context.warn(
                "The %s '%s' %s, so its clause was skipped"
                    .formatted(
                        clause.subject().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                        clause.name(),
                        clause.ifExists() ? "does not exist" : "exists already"));
        default -> actions.kept.add(action);
      }
    }
    return List.copyOf(actions.kept);
  }

  /** Whether the table has it, and no action so far drops it. */
  private boolean exists(Subject subject, String name) {
    return names(subject).anyMatch(name::equalsIgnoreCase)
        && kept.stream().noneMatch(action -> drops(action, subject, name));
  }

  private Stream<String> names(Subject subject) {
    return switch (subject) {
      case COLUMN -> table.columns().stream().map(ColumnSchema::name);
      case KEY -> TableKeys.ready(table).stream().map(IndexSchema::name);
      case CHECK -> table.constraints().checks().stream().map(CheckConstraint::name);
      case FOREIGN_KEY -> table.constraints().readyForeignKeys().stream().map(ForeignKey::name);
      case CONSTRAINT ->
          Stream.concat(
              Stream.concat(names(Subject.CHECK), names(Subject.FOREIGN_KEY)),
              TableKeys.ready(table).stream().filter(IndexSchema::isUnique).map(IndexSchema::name));
    };
  }

  private static boolean drops(Alteration action, Subject subject, String name) {
    return switch (action) {
      case Alteration.DropColumn(String dropped) ->
          subject == Subject.COLUMN && dropped.equalsIgnoreCase(name);
      case Alteration.DropKey(String dropped) ->
          subject == Subject.KEY && dropped.equalsIgnoreCase(name);
      case Alteration.DropConstraint drop ->
          (subject == Subject.of(drop.kind())
                  || (drop.kind() == ConstraintNode.Kind.ANY && subject != Subject.COLUMN))
              && drop.name().equalsIgnoreCase(name);
      default -> false;
    };
  }
}

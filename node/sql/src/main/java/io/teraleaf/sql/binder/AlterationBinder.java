package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Evolution;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.schema.TableOptions;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.ast.Alteration;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.TableChange;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Binds the actions on one table. */
final class AlterationBinder {
  private final BindingContext context;
  private final TableSchema table;
  private final List<Alteration> actions;

  AlterationBinder(BindingContext context, TableSchema table, List<Alteration> actions) {
    this.context = context;
    this.table = table;
    this.actions = ConstraintChanges.withKeysNamed(table, actions);
  }

  /** A lone change to an index is made as by its own statement, for which no writer waits. */
  Statement bind() {
    List<Alteration> changes =
        actions.stream()
            .filter(action ->
                !(action instanceof Alteration.Algorithm
                    || action instanceof Alteration.KeepWritable))
            .toList();
    if (changes.isEmpty()) {
      return new Statement.SetVariables(List.of(), context.finish(Plans.ONE_ROW));
    }
    if (changes.size() == 1
        && changes.getFirst() instanceof Alteration.DropKey(String name)
        && !KeyColumns.areUsedBy(table, name)) {
      return new Statement.DropIndex(table, new KeyBinder(context, table).droppedIndex(name));
    }
    if (changes.size() == 1
        && changes.getFirst() instanceof Alteration.AddKey(KeyNode key)
        && key.isIndex()
        && !KeyColumns.areNeededBy(table, key)) {
      IndexSchema index = new KeyBinder(context, table).newIndex(key);
      if (key.kind() != KeyNode.Kind.PRIMARY
          || !(TableKeys.hasNullableColumn(table, index) || RowChanges.awaitsShardKey(table))) {
        return new Statement.CreateIndex(table, index);
      }
    }
    TableChange change = change();
    if (TableKeys.numbersWithinGroups(change.altered()) && !TableKeys.numbersWithinGroups(table)) {
      context.warn(
          "The AUTO_INCREMENT column is first in no key, so each new row must give its value");
    }
    return new Statement.AlterTables(List.of(change), Map.of());
  }

  TableChange change() {
    KeyChanges keys = new KeyChanges(context, table, actions);
    Collation databaseDefault = context.database(table.database()).collation();
    Optional<Collation> converted =
        last(Alteration.ConvertText.class)
            .map(convert -> Objects.requireNonNullElse(convert.collation(), databaseDefault));
    Collation inherited =
        last(Alteration.SetCollation.class)
            .map(Alteration.SetCollation::collation)
            .or(() -> converted)
            .orElse(table.options().collation());
    TableOptions options = options().withCollation(inherited);
    ColumnChanges columns =
        new ColumnChanges(
            table,
            new ColumnBinder(context, inherited, options.sparse(), keys.primaryNames()),
            actions);
    converted.ifPresent(columns::convertText);
    Succession keyed = keys.applyTo(columns.columns(), columns.origins());
    List<Integer> origins = keyed.origins();
    TableSchema altered = described(keyed.altered().withOptions(options));

    ConstraintChanges constraints = new ConstraintChanges(context, table, actions, origins);
    altered = constraints.applyTo(altered);
    NewConstraints added = constraints.added(altered);

    Optional<String> reason =
        last(Alteration.Rewrite.class)
            .map(_ -> "FORCE writes the rows anew")
            .or(new RowChanges(context, new Succession(table, altered, origins))::reasonToCopy);

    boolean copies = reason.isPresent();
    altered = copies ? keys.followingPrimaryKey(altered) : altered;
    Succession succession = new Succession(table, altered, origins);
    // phpMyAdmin marks a MyISAM table's counter last, when nothing tells of the engine any more.
    KeyBinder.checkAutoIncrement(
        altered,
        TableKeys.numbersWithinGroups(table)
            || succession
                .positions()
                .anyMatch(position ->
                    succession.becomesAutoIncrement(position)
                        && succession.originOf(position) != null));
    RowChanges rows = new RowChanges(context, succession);
    RowCopy copying = copies ? new RowCopy(context, succession) : null;
    TableChange.Copy copy = copying == null ? null : copying.plan();
    if (copy != null) {
      requireAllowed(copy, reason.orElseThrow());
    }
    Evolution evolution = table.evolution().next();
    return new TableChange(
        table,
        altered.withEvolution(
            copies
                ? evolution.withColumns(StoredColumns.AS_DECLARED).withCounter(0)
                : evolution.withColumns(rows.storedColumns())),
        copies ? new TreeMap<>() : rows.earlyIndexes(),
        rows.requirements(),
        copy,
        copying,
        added.announcedKeys(),
        result -> added.requirements(result, copies),
        rows.counter(last(Alteration.SetAutoIncrement.class).isPresent(), copies));
  }

  private TableOptions options() {
    TableOptions options = table.options();
    return options
        .withHints(
            last(Alteration.SetHints.class).map(Alteration.SetHints::hints).orElse(List.of()))
        .withSparse(
            last(Alteration.SetSparse.class)
                .map(Alteration.SetSparse::sparse)
                .orElse(options.sparse()))
        .withFirstAutoIncrement(
            last(Alteration.SetAutoIncrement.class)
                .map(Alteration.SetAutoIncrement::next)
                .orElse(options.firstAutoIncrement()));
  }

  /** With its new name and comment. */
  private TableSchema described(TableSchema altered) {
    String comment =
        last(Alteration.SetComment.class)
            .map(Alteration.SetComment::comment)
            .orElse(table.comment());
    DefinitionBinder.checkComment(comment, table.name());
    return last(Alteration.RenameTable.class)
        .map(rename -> RenameBinder.nameOf(context, rename.target()))
        .map(name -> altered.withName(name.database(), name.name()))
        .orElse(altered)
        .withComment(comment);
  }

  /** INPLACE promises no more in MySQL than a copy that writers need not wait for. */
  private void requireAllowed(TableChange.Copy copy, String reason) {
    boolean blocks = copy.logged().isEmpty() && !table.isTemporary();
    Alteration.Way way =
        last(Alteration.Algorithm.class).map(Alteration.Algorithm::way).orElse(Alteration.Way.COPY);
    if (way == Alteration.Way.INSTANT || (way == Alteration.Way.INPLACE && blocks)) {
      throw refusal("ALGORITHM=" + way, reason, "ALGORITHM=COPY");
    }
    if (blocks && last(Alteration.KeepWritable.class).isPresent()) {
      throw refusal("LOCK=NONE", reason, "LOCK=SHARED");
    }
  }

  private static SqlException refusal(String option, String reason, String instead) {
    return new SqlException(
        ErrorCode.ALTERATION_NOT_SUPPORTED,
        "%s is not supported. Reason: %s. Try %s.".formatted(option, reason, instead));
  }

  private <T extends Alteration> Optional<T> last(Class<T> kind) {
    return actions.reversed().stream().filter(kind::isInstance).map(kind::cast).findFirst();
  }
}

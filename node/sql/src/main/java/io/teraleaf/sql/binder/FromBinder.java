package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the FROM clause of one query, and marks the tables that its locking clauses name. */
final class FromBinder {
  private record Name(@Nullable String database, String alias) {
    boolean is(TableNode table) {
      return alias.equals(table.name())
          && (table.database() == null || table.database().equals(database));
    }
  }

  private final BindingContext context;
  private final @Nullable Scope outer;
  private final boolean literalsAsParameters;
  private final QueryNode query;
  private final Set<Name> names = new HashSet<>();

  FromBinder(
      BindingContext context,
      @Nullable Scope outer,
      boolean literalsAsParameters,
      QueryNode query) {
    this.context = context;
    this.outer = outer;
    this.literalsAsParameters = literalsAsParameters;
    this.query = query;
  }

  Relation bind() {
    Relation relation =
        query.from() == null
            ? new Relation(Plans.ONE_ROW, new Scope(List.of(), outer))
            : bind(query.from());
    if (Plans.joinCount(relation.plan()) >= QueryNode.MAX_TABLES) {
      throw QueryNode.tooManyTables();
    }
    for (QueryNode.Locking locking : query.locking()) {
      for (TableNode table : locking.tables()) {
        if (names.stream().noneMatch(name -> name.is(table))) {
          throw new SqlException(
              ErrorCode.UNKNOWN_TABLE_TO_LOCK,
              "Unresolved table name `" + table.name() + "` in locking clause.");
        }
      }
    }
    return relation;
  }

  private Relation bind(QueryNode.From from) {
    return switch (from) {
      case QueryNode.StoredTable stored -> {
        Optional<ViewSchema> view = context.views().named(stored.table());
        if (view.isPresent()) {
          yield view(view.get(), stored);
        }
        TableSchema table = context.table(stored.table());
        Name name = declare(table.database(), stored.alias());
        checkHints(table, stored.alias(), stored.hintedIndexes());
        Relation relation = Relation.ofTable(context, table, stored.alias(), outer);
        yield lockPolicy(name).map(relation::locking).orElse(relation);
      }
      case QueryNode.DerivedTable derived -> {
        declare(null, derived.alias());
        QueryBinder.Bound inner =
            new QueryBinder(context, outer, literalsAsParameters).bind(derived.query());
        yield Relation.ofResult(
            inner.plan(), renamed(inner.columns(), derived.columnNames()), derived.alias(), outer);
      }
      case QueryNode.JoinedTables join ->
          new JoinBinder(
                  context, literalsAsParameters, join.kind(), bind(join.left()), bind(join.right()))
              .bind(join.match());
    };
  }

  private Relation view(ViewSchema view, QueryNode.StoredTable stored) {
    checkHints(view.asTable(), stored.alias(), stored.hintedIndexes());
    if (lockPolicy(declare(view.database(), stored.alias())).isPresent()) {
      throw SqlException.notSupported("locking rows through a view");
    }
    return context.views().relation(view, stored.alias(), outer);
  }

  private Name declare(@Nullable String database, String alias) {
    Name name = new Name(database, alias);
    if (!names.add(name)) {
      throw new SqlException(
          ErrorCode.TABLE_GIVEN_TWICE, "Not unique table/alias: '" + alias + "'");
    }
    return name;
  }

  /** Scans choose their indexes as they run, so a hint is only checked. */
  static void checkHints(TableSchema table, String alias, List<String> hinted) {
    for (String name : hinted) {
      if (table.indexes().stream().noneMatch(index -> index.name().equalsIgnoreCase(name))) {
        throw new SqlException(
            ErrorCode.UNKNOWN_KEY, "Key '" + name + "' doesn't exist in table '" + alias + "'");
      }
    }
  }

  private Optional<LockPolicy> lockPolicy(Name name) {
    List<LockPolicy> policies = new ArrayList<>();
    for (QueryNode.Locking locking : query.locking()) {
      long mentions =
          locking.tables().isEmpty() ? 1 : locking.tables().stream().filter(name::is).count();
      policies.addAll(Collections.nCopies((int) mentions, locking.policy()));
    }
    if (policies.size() > 1) {
      throw new SqlException(
          ErrorCode.TABLE_LOCKED_TWICE,
          "Table `" + name.alias + "` appears in multiple locking clauses.");
    }
    return policies.stream().findFirst();
  }

  private static List<ResultColumn> renamed(List<ResultColumn> columns, List<String> names) {
    if (names.isEmpty()) {
      return columns;
    }
    if (names.size() != columns.size()) {
      throw new SqlException(
          ErrorCode.WRONG_COLUMN_NAME_COUNT,
          "In definition of derived table, SELECT list and column names list have different column counts");
    }
    List<ResultColumn> renamed = new ArrayList<>();
    for (ResultColumn column : columns) {
      renamed.add(
          new ResultColumn(
              names.get(renamed.size()), column.type(), column.nullable(), column.origin()));
    }
    return renamed;
  }
}

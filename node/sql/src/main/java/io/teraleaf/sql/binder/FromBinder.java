package io.teraleaf.sql.binder;

import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.SystemTable;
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
  private final @Nullable OuterQuery outer;
  private final boolean literalsAsParameters;
  private final QueryNode query;
  private final Set<Name> names = new HashSet<>();
  private boolean needsSelect = true;

  FromBinder(
      BindingContext context,
      @Nullable OuterQuery outer,
      boolean literalsAsParameters,
      QueryNode query) {
    this.context = context;
    this.outer = outer;
    this.literalsAsParameters = literalsAsParameters;
    this.query = query;
  }

  /** For the tables of an UPDATE or a DELETE, whose privileges are checked elsewhere. */
  Relation bindTargets() {
    needsSelect = false;
    return bind();
  }

  Relation bind() {
    Relation relation =
        query.from() == null
            ? new Relation(Plans.ONE_ROW, new Scope(List.of(), outer))
            : bind(query.from(), outer);
    if (joinedTables(relation.plan()) > QueryNode.MAX_TABLES) {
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

  /** The operands of a set operation are planned apart, and so count as one. */
  private static int joinedTables(Plan plan) {
    return switch (plan) {
      case Plan.Join join when join.kind().givesRightColumns() ->
          joinedTables(join.left()) + joinedTables(join.right());
      case Plan.Apply apply -> joinedTables(apply.input()) + joinedTables(apply.subquery());
      case Plan.Unary unary -> joinedTables(unary.input());
      default -> 1;
    };
  }

  /** A lateral table sees {@code preceding}: the tables before it, and then the outer query. */
  private Relation bind(QueryNode.From from, @Nullable OuterQuery preceding) {
    return switch (from) {
      case QueryNode.StoredTable stored -> {
        if (needsSelect) {
          context.permissions().onTable(stored.table(), Privilege.SELECT);
        }
        Optional<ViewSchema> view = context.views().named(stored.table());
        if (view.isPresent()) {
          yield view(view.get(), stored);
        }
        TableSchema table = context.table(stored.table());
        Name name = declare(table.database(), stored.alias());
        checkHints(table, stored.alias(), stored.hintedIndexes());
        Relation relation =
            SystemTable.isDatabase(table.database())
                ? Relation.ofTable(
                    context, table, SystemRows.of(context, query, stored), stored.alias(), outer)
                : Relation.ofTable(context, table, stored.alias(), outer);
        Optional<LockPolicy> policy = lockPolicy(name);
        if (policy.isPresent()) {
          context.permissions().toLockRows(stored.table());
        }
        yield policy.map(relation::locking).orElse(relation);
      }
      case QueryNode.DerivedTable derived -> {
        declare(null, derived.alias());
        QueryBinder.Bound inner =
            new QueryBinder(context, derived.lateral() ? preceding : outer, literalsAsParameters)
                .bind(derived.query())
                .renamed(derived.columnNames());
        yield Relation.ofResult(inner.plan(), inner.columns(), derived.alias(), outer);
      }
      case QueryNode.JoinedTables join -> join(join, preceding);
    };
  }

  private Relation view(ViewSchema view, QueryNode.StoredTable stored) {
    checkHints(view.asTable(), stored.alias(), stored.hintedIndexes());
    if (lockPolicy(declare(view.database(), stored.alias())).isPresent()) {
      throw SqlException.notSupported("locking rows through a view");
    }
    return context.views().relation(view, stored.alias(), outer);
  }

  private Relation join(QueryNode.JoinedTables join, @Nullable OuterQuery preceding) {
    boolean swapped = join.kind() == QueryNode.JoinKind.RIGHT;
    Relation first = bind(swapped ? join.right() : join.left(), preceding);
    OuterQuery firstAsOuter =
        new OuterQuery(
            context.newNumber(),
            preceding,
            name ->
                new Scope(first.scope().fields(), first.scope().visible(), preceding)
                    .resolve(name, "from clause"),
            _ -> Optional.empty());
    Relation second =
        bind(
            swapped ? join.left() : join.right(),
            join.kind() == QueryNode.JoinKind.FULL ? preceding : firstAsOuter);
    return new JoinBinder(context, literalsAsParameters, join.kind(), first, second, firstAsOuter)
        .bind(join.match());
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
      if (table.indexes().stream()
          .noneMatch(index -> !index.invisible() && index.name().equalsIgnoreCase(name))) {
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
}

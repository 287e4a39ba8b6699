package io.teraleaf.sql.binder;

import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.session.SystemTable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks the privileges that one statement needs, each before its subject is looked up. Those asked
 * of the current user stay with the plan. Those asked of a view's definer need not, since no plan
 * outlives a change to the accounts.
 */
final class Permissions {
  private final BindingContext context;
  private boolean showsPlan;

  Permissions(BindingContext context) {
    this.context = context;
  }

  void require(Need need) {
    if (SystemTable.isDatabase(need.subject().database())) {
      // All may read it, each their own rows, and none may change it.
      return;
    }
    Optional<Account> definer = context.views().definer();
    if (definer.isPresent()) {
      context.session().users().definer(definer.get()).require(need);
    } else {
      context.session().user().require(need);
      context.assumptions().needs().add(need);
    }
    if (definer.isPresent() && showsPlan) {
      requireForPlan(need);
    }
  }

  void global(Privilege... anyOf) {
    require(Need.global(anyOf));
  }

  /** Each of the privileges. Without a name, on the current database. */
  void onDatabase(@Nullable String database, Privilege... privileges) {
    each(Level.ofDatabase(context.databaseName(database)), privileges);
  }

  /** Each of the privileges, unless the name is that of a temporary table, which needs none. */
  void onTable(TableNode table, Privilege... privileges) {
    if (!isTemporary(table)) {
      onSharedTable(table, privileges);
    }
  }

  /** For a statement to which a temporary table of this name makes no difference. */
  void onSharedTable(TableNode table, Privilege... privileges) {
    each(level(table), privileges);
  }

  /** No privilege is granted on a single function. */
  void onProcedure(TableNode procedure, Privilege privilege) {
    if (ProcedureSchema.namesFunction(procedure.name())) {
      onDatabase(procedure.database(), privilege);
      return;
    }
    each(
        Level.ofProcedure(context.databaseName(procedure.database()), procedure.name()), privilege);
  }

  void anyOnTable(TableNode table) {
    if (!isTemporary(table)) {
      require(Need.anyOn(level(table)));
    }
  }

  /** Any privilege on the database, or on something in it. */
  void anyInDatabase(@Nullable String given) {
    String database = context.databaseName(given);
    context.serveOnce();
    if (!SystemTable.isDatabase(database)) {
      context.session().user().requireDatabase(database);
    }
  }

  /** A reader alone may not hold up the writers. */
  void toLockRows(TableNode table) {
    if (!isTemporary(table)) {
      require(
          new Need(
              List.of(Privilege.UPDATE, Privilege.DELETE, Privilege.LOCK_TABLES), level(table)));
    }
  }

  /** Or else any reader could lock a table, by a view of it in a database of their own. */
  void toLockThrough(ViewSchema view, String database) {
    Need need = Need.of(Privilege.LOCK_TABLES, Level.ofDatabase(database));
    if (view.security() == Security.DEFINER) {
      context.session().users().definer(view.definer()).require(need);
    } else {
      require(need);
    }
  }

  /** To make something run with the privileges of an account. */
  void toActAs(@Nullable Account definer) {
    if (definer != null && !definer.equals(context.session().account())) {
      global(Privilege.SUPER);
    }
  }

  /** Notes that the statement shows its plan, and so what is inside its views. */
  void showPlan() {
    showsPlan = true;
  }

  void toOpen(ViewSchema view) {
    if (view.security() == Security.DEFINER) {
      User _ = context.session().users().definer(view.definer());
    }
    if (showsPlan) {
      requireForPlan(Need.of(Privilege.SHOW_VIEW, Level.ofTable(view.database(), view.name())));
    }
  }

  private void requireForPlan(Need need) {
    if (!context.session().user().has(need)) {
      throw new SqlException(
          ErrorCode.VIEW_NOT_EXPLAINED,
          "EXPLAIN and PROFILE need SHOW VIEW on each view, and SELECT on the tables that it reads");
    }
    context.assumptions().needs().add(need);
  }

  private void each(Level subject, Privilege... privileges) {
    for (Privilege privilege : privileges) {
      require(Need.of(privilege, subject));
    }
  }

  boolean isTemporary(TableNode table) {
    return context.views().temporaryTable(table).isPresent();
  }

  private Level level(TableNode table) {
    return Level.ofTable(context.databaseName(table.database()), table.name());
  }
}

package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.sql.statement.Statement;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The statements that change views and procedures. Each first commits the open transaction. */
final class ObjectDefinitions {
  /** What its maker is granted on a procedure. */
  private static final Set<Privilege> MAKERS =
      EnumSet.of(Privilege.EXECUTE, Privilege.ALTER_ROUTINE);

  private final Aggregator aggregator;
  private final User user;
  private final InstantSource wallClock;
  private final SessionTransaction transaction;

  ObjectDefinitions(Services services, User user, SessionTransaction transaction) {
    this.user = user;
    this.aggregator = services.aggregator();
    this.wallClock = services.wallClock();
    this.transaction = transaction;
  }

  void run(Statement.DefineObject statement, Warnings warnings) {
    transaction.commitBeforeDefinition();
    aggregator.change(catalog -> {
      warnings.clear();
      noteMissingDefiner(statement, catalog.users(), warnings);
      return switch (statement) {
        case Statement.PutView put -> putView(put, catalog);
        case Statement.DropViews drop -> dropViews(drop, catalog, warnings);
        case Statement.CreateProcedure create -> createProcedure(create, catalog, warnings);
        case Statement.AlterProcedure alter -> alterProcedure(alter, catalog);
        case Statement.DropProcedure drop -> dropProcedure(drop, catalog, warnings);
      };
    });
  }

  private static void noteMissingDefiner(
      Statement.DefineObject statement, Users users, Warnings warnings) {
    Account definer =
        switch (statement) {
          case Statement.PutView put -> put.view().definer();
          case Statement.CreateProcedure create -> create.procedure().definer();
          default -> null;
        };
    if (definer != null && users.find(definer).isEmpty()) {
      warnings.note(ErrorCode.NO_SUCH_DEFINER, Users.noSuchDefiner(definer));
    }
  }

  private CatalogChange grantToMaker(Users users, ProcedureSchema procedure) {
    Level level = Level.ofProcedure(procedure.database(), procedure.name());
    return new CatalogChange.SetUsers(
        users.map(each ->
            each.id() != user.id()
                    || procedure.returns() != null
                    || each.grants().on(level).containsAll(MAKERS)
                ? each
                : each.withGrants(each.grants().with(level, MAKERS))));
  }

  private static CatalogChange revokeFromAll(Users users, Level level) {
    return new CatalogChange.SetUsers(
        users.map(each -> each.withGrants(each.grants().without(level, each.grants().at(level)))));
  }

  private List<CatalogChange> createProcedure(
      Statement.CreateProcedure create, Catalog catalog, Warnings warnings) {
    ProcedureSchema procedure = create.procedure();
    StoredObjects objects = catalog.objects(procedure.database());
    return objects.procedure(procedure.filingName()).isPresent()
        ? nothingToDo(
            new SqlException(
                ErrorCode.PROCEDURE_EXISTS,
                procedure.kind() + " " + procedure.name() + " already exists"),
            create.ifNotExists(),
            warnings)
        : List.of(
            new CatalogChange.SetObjects(
                procedure.database(), objects.with(procedure.createdAt(nowMicros()))),
            grantToMaker(catalog.users(), procedure));
  }

  private List<CatalogChange> alterProcedure(Statement.AlterProcedure alter, Catalog catalog) {
    StoredObjects objects = catalog.objects(alter.database());
    ProcedureSchema procedure =
        objects
            .procedure(alter.name())
            .orElseThrow(() -> ProcedureSchema.missing(alter.database(), alter.name()));
    return List.of(
        new CatalogChange.SetObjects(
            alter.database(),
            objects.with(procedure.altered(alter.traits().over(procedure.traits()), nowMicros()))));
  }

  private static List<CatalogChange> dropProcedure(
      Statement.DropProcedure drop, Catalog catalog, Warnings warnings) {
    StoredObjects objects = catalog.objects(drop.database());
    return objects.procedure(drop.name()).isEmpty()
        ? nothingToDo(
            ProcedureSchema.missing(drop.database(), drop.name()), drop.ifExists(), warnings)
        : List.of(
            new CatalogChange.SetObjects(drop.database(), objects.withoutProcedure(drop.name())),
            revokeFromAll(catalog.users(), Level.ofProcedure(drop.database(), drop.name())));
  }

  private static List<CatalogChange> nothingToDo(
      SqlException reason, boolean expected, Warnings warnings) {
    if (!expected) {
      throw reason;
    }
    warnings.note(reason.code(), reason.getMessage());
    return List.of();
  }

  private long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, wallClock.instant());
  }

  private static List<CatalogChange> putView(Statement.PutView put, Catalog catalog) {
    String database = put.view().database();
    String name = put.view().name();
    if (put.existing() == Statement.Existing.REFUSED && catalog.hasName(database, name)) {
      throw Catalog.nameTaken(name);
    }
    requireNoTable(catalog, database, name);
    if (put.existing() == Statement.Existing.REQUIRED && !catalog.hasName(database, name)) {
      throw Catalog.noSuchTable(database, name);
    }
    return List.of(
        new CatalogChange.SetObjects(database, catalog.objects(database).with(put.view())));
  }

  private static List<CatalogChange> dropViews(
      Statement.DropViews drop, Catalog catalog, Warnings warnings) {
    Map<String, StoredObjects> changed = new TreeMap<>();
    List<String> missing = new ArrayList<>();
    for (Statement.TableName view : drop.views()) {
      requireNoTable(catalog, view.database(), view.name());
      StoredObjects objects =
          changed.getOrDefault(view.database(), catalog.objects(view.database()));
      if (objects.view(view.name()).isPresent()) {
        changed.put(view.database(), objects.withoutView(view.name()));
      } else {
        missing.add(view.database() + "." + view.name());
      }
    }
    if (!missing.isEmpty() && !drop.ifExists()) {
      throw new SqlException(
          ErrorCode.UNKNOWN_TABLE, "Unknown table '" + String.join(",", missing) + "'");
    }
    missing.forEach(name -> warnings.note(ErrorCode.UNKNOWN_TABLE, "Unknown table '" + name + "'"));
    return changed.entrySet().stream()
        .<CatalogChange>map(each -> new CatalogChange.SetObjects(each.getKey(), each.getValue()))
        .toList();
  }

  private static void requireNoTable(Catalog catalog, String database, String name) {
    if (catalog.table(database, name).isPresent()) {
      throw SqlException.wrongKind(database, name, "VIEW");
    }
  }
}

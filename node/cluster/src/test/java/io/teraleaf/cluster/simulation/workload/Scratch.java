package io.teraleaf.cluster.simulation.workload;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.Violation;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;

/**
 * Databases that clients make, fill and drop beside the ledger's. Every aggregator must know each
 * change that has been acknowledged, and none may give out an AUTO_INCREMENT value twice.
 */
final class Scratch {
  private static final String TABLE = "numbers";

  private static final Set<ErrorCode> OF_A_DROP =
      EnumSet.of(ErrorCode.UNKNOWN_DATABASE, ErrorCode.NO_SUCH_TABLE, ErrorCode.TABLE_CHANGED);

  private record Contents(String database, Set<Long> givenOut, Set<Long> stored) {}

  /** Acknowledged, and with no drop begun. */
  private final List<Contents> standing = new ArrayList<>();

  private final List<String> dropped = new ArrayList<>();
  private int created;

  void takeTurn(Machine.Life life) {
    List<String> gone = List.copyOf(dropped);
    Contents contents = standing.isEmpty() ? null : Chance.oneOf(standing);
    Aggregator aggregator = life.aggregator();
    aggregator.awaitLease();
    if (gone.stream().anyMatch(name -> aggregator.catalog().database(name).isPresent())) {
      throw new Violation("A dropped database is still there", "one of " + gone);
    }
    if (contents == null) {
      create(aggregator);
    } else if (Chance.oneIn(5) && standing.remove(contents)) {
      Scheduler.note("drop database " + contents.database());
      aggregator.dropDatabase(contents.database(), false);
      dropped.add(contents.database());
    } else {
      try {
        insertAndRead(life, contents);
      } catch (SqlException e) {
        if (standing.contains(contents) || !OF_A_DROP.contains(e.code())) {
          throw e;
        }
      }
    }
  }

  private void create(Aggregator aggregator) {
    String name = "scratch" + ++created;
    Scheduler.note("create database " + name);
    aggregator.createDatabase(
        name,
        OptionalInt.of(Chance.between(1, 2)),
        _ -> new Redundancy(2, 1),
        Collation.DEFAULT,
        false);
    Schema.create(aggregator, name, TABLE, Chance.oneIn(2), false);
    standing.add(new Contents(name, new HashSet<>(), new HashSet<>()));
    Scheduler.count("databases made");
  }

  private static void insertAndRead(Machine.Life life, Contents contents) {
    Statements statements = new Statements(life, contents.database());
    long id = life.aggregator().sequences().of(statements.table(TABLE)).take(1);
    if (!contents.givenOut().add(id)) {
      throw new Violation("An AUTO_INCREMENT value is given out twice", id + " in " + contents);
    }
    Set<Long> missing = new TreeSet<>(contents.stored());
    try (Transaction transaction = statements.begin(false)) {
      statements
          .run(transaction, statement -> statements.read(statement, TABLE))
          .forEach(row -> missing.remove(row.id()));
      if (!missing.isEmpty()) {
        throw new Violation("A committed transaction is missing", missing + " in " + contents);
      }
      statements.run(transaction, new Change(Change.Kind.INSERT, TABLE, id, 1, 0));
      transaction.commit();
    } catch (SqlException e) {
      throw e.getCause() instanceof SqlException cause && OF_A_DROP.contains(cause.code())
          ? cause
          : e;
    }
    contents.stored().add(id);
  }
}

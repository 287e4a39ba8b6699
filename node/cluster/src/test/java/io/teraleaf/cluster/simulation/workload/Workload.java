package io.teraleaf.cluster.simulation.workload;

import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.machines.Site;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.SimulatedProcess;
import io.teraleaf.cluster.simulation.runtime.Violation;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Clients on every aggregator, which end with its process. They are idle between rushes. */
public final class Workload {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(90);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final int CLIENTS = 6;

  private static final Set<ErrorCode> CONFLICTS =
      EnumSet.of(ErrorCode.DEADLOCK, ErrorCode.WRITE_CONFLICT);

  /** What a fault may cost a client. */
  private static final Set<ErrorCode> FAILURES =
      EnumSet.of(
          ErrorCode.NODE_UNAVAILABLE,
          ErrorCode.TRANSACTION_ROLLED_BACK,
          ErrorCode.COMMIT_OUTCOME_UNKNOWN,
          ErrorCode.LOCK_WAIT_TIMEOUT,
          ErrorCode.SNAPSHOT_TOO_OLD,
          ErrorCode.DISK_FULL,
          ErrorCode.SHUTTING_DOWN);

  private final Site site;
  private final Ledger ledger = new Ledger();
  private final Semaphore rushTurns = new Semaphore(0);

  /** Once for each of its clients. */
  private final List<SimulatedProcess> serving = new ArrayList<>();

  private boolean stopping;

  public Workload(Site site) {
    this.site = site;
  }

  public Ledger ledger() {
    return ledger;
  }

  public void start() {
    Machine.Life first = site.aggregators().getFirst().life().orElseThrow();
    require(first, () -> new Writer(ledger, new Statements(first)).openAccounts());
    site.onEachLife(life -> {
      if (life.node().aggregator().isPresent()) {
        for (int client = 0; client < CLIENTS / site.aggregators().size(); client++) {
          serving.add(life.process());
          life.process().start("client", () -> serve(life));
        }
      }
    });
  }

  /** Has the clients take that many turns without a pause, so that a fault meets work. */
  public void rush(int turns) {
    rushTurns.drainPermits();
    rushTurns.release(turns);
  }

  /** Waits for every client, and gives the transactions that each aggregator then shows. */
  public BitSet stop() {
    stopping = true;
    rush(CLIENTS);
    long deadline = Scheduler.now() + STOP_LIMIT.toNanos();
    while (serving.stream().anyMatch(SimulatedProcess::isAlive)) {
      if (Scheduler.now() > deadline) {
        Scheduler.get().noteThreads();
        throw new Violation("The cluster does not recover", "a statement never ends");
      }
      Waits.pause(POLL);
    }
    for (Machine machine : site.aggregators()) {
      Machine.Life life = machine.life().orElseThrow();
      Statements statements = new Statements(life);
      require(
          life,
          () -> {
            new Writer(ledger, statements).touchEveryRow();
            new Reader(ledger, statements).read(Schema.BESIDE_RECEIPTS);
          });
    }
    return ledger.certain();
  }

  /** Now and then a client is slow between two statements. */
  static void hesitate() {
    if (Chance.oneIn(15)) {
      Waits.pause(Chance.millis(1, 4000));
    }
  }

  private static void require(Machine.Life life, Runnable work) {
    Supplier<Boolean> call =
        () -> {
          work.run();
          return true;
        };
    if (life.call(STOP_LIMIT, call).isEmpty()) {
      Scheduler.get().noteThreads();
      throw new Violation(
          "The cluster does not recover", life.process().name() + " fails a statement");
    }
  }

  private void serve(Machine.Life life) {
    Statements statements = new Statements(life);
    while (awaitTurn()) {
      try {
        takeTurn(statements);
      } catch (SqlException e) {
        Scheduler.note("a client gets " + e.code() + ": " + e.getMessage());
        Scheduler.count("errors " + e.code());
        if (!CONFLICTS.contains(e.code()) && !FAILURES.contains(e.code())) {
          throw e;
        }
      }
    }
    serving.remove(life.process());
  }

  private void takeTurn(Statements statements) {
    if (Chance.oneIn(40)) {
      statements.optimize(
          Chance.oneOf(Schema.BESIDE_RECEIPTS), Chance.oneOf(List.of(OptimizeMode.values())));
    } else if (Chance.oneIn(3)) {
      new Reader(ledger, statements).read(List.of(Chance.oneOf(Schema.BESIDE_RECEIPTS)));
    } else {
      new Writer(ledger, statements).runAny();
    }
  }

  private boolean awaitTurn() {
    try {
      var _ = rushTurns.tryAcquire(Chance.between(50, 2000), TimeUnit.MILLISECONDS);
      return !stopping;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}

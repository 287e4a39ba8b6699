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
          ErrorCode.STORAGE_FAILURE,
          ErrorCode.SHUTTING_DOWN);

  private final Site site;
  private final boolean gentle;
  private final Ledger ledger = new Ledger();
  private final Scratch scratch = new Scratch();
  private final Semaphore rushTurns = new Semaphore(0);

  /** Once for each of its clients. */
  private final List<SimulatedProcess> serving = new ArrayList<>();

  private boolean stopping;

  /**
   * @param gentle whether only conflicts may fail a statement, on an aggregator that stays up
   */
  public Workload(Site site, boolean gentle) {
    this.gentle = gentle;
    this.site = site;
  }

  public Ledger ledger() {
    return ledger;
  }

  public void start() {
    Machine.Life first = site.aggregators().getFirst().life().orElseThrow();
    require(first, () -> new Writer(ledger, new Statements(first, Schema.DATABASE)).openAccounts());
    site.onEachLife(life -> {
      if (life.node().aggregator().isPresent()) {
        for (int client = 0; client < CLIENTS / site.aggregators().size(); client++) {
          startClient(life, () -> serve(life));
        }
      }
    });
  }

  /** Has the clients take that many turns without a pause, so that a fault meets work. */
  public void rush(int turns) {
    rushTurns.drainPermits();
    rushTurns.release(turns);
  }

  /**
   * Writes on one aggregator and at once reads on the others, with clients that nothing holds up.
   */
  public void probe(Machine.Life writer) {
    startClient(
        writer,
        () ->
            attempt(
                writer,
                () -> {
                  new Writer(ledger, new Statements(writer, Schema.DATABASE)).insertReceipt();
                  site.aggregators().stream()
                      .flatMap(machine -> machine.life().stream())
                      .filter(life -> !life.equals(writer))
                      .forEach(this::startReceiptReader);
                }));
  }

  private void startReceiptReader(Machine.Life life) {
    Reader reader = new Reader(ledger, new Statements(life, Schema.DATABASE));
    startClient(life, () -> attempt(life, () -> reader.read(List.of())));
  }

  private void startClient(Machine.Life life, Runnable client) {
    if (!stopping) {
      serving.add(life.process());
      life.process()
          .start(
              "client",
              () -> {
                client.run();
                serving.remove(life.process());
              });
    }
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
      Statements statements = new Statements(life, Schema.DATABASE);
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
    while (awaitTurn()) {
      attempt(life, () -> takeTurn(life));
    }
  }

  private void attempt(Machine.Life life, Runnable work) {
    try {
      work.run();
    } catch (SqlException e) {
      Scheduler.note("a client gets " + e.code() + ": " + e.getMessage());
      Scheduler.count("errors " + e.code());
      if (!isAllowed(e, life)) {
        throw e;
      }
    }
  }

  private boolean isAllowed(SqlException error, Machine.Life life) {
    boolean excused = !gentle || life.stopping().get();
    return CONFLICTS.contains(error.code()) || (excused && FAILURES.contains(error.code()));
  }

  private void takeTurn(Machine.Life life) {
    Statements statements = new Statements(life, Schema.DATABASE);
    // Planned work may leave too few leaves for a new database.
    if (!gentle && Chance.oneIn(15)) {
      scratch.takeTurn(life);
    } else if (Chance.oneIn(40)) {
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

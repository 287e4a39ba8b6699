package io.teraleaf.cluster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.simulation.rewriting.RewritingLoader;
import io.teraleaf.cluster.simulation.runtime.Outcome;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.simulation.runtime.SimulatedProcess;
import io.teraleaf.cluster.simulation.runtime.Waits;
import io.teraleaf.cluster.threads.Parallel;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The simulation's own machinery, on small programs that are rewritten as the product is. */
class SchedulerTest {
  private static final RewritingLoader LOADER = new RewritingLoader();

  private static List<String> notesOf(Class<? extends Runnable> program, long seed) {
    Outcome outcome = LOADER.run(program, seed);
    assertThat(outcome.failure()).isEmpty();
    return outcome.trace().lines().stream()
        .map(line -> line.strip().replaceAll(" +", " "))
        .toList();
  }

  /**
   * Threads that compete for a monitor, and put objects without a hash code of their own in sets.
   */
  public static final class Race implements Runnable {
    private final Set<AtomicInteger> arrived = ConcurrentHashMap.newKeySet();
    private int inside;

    @Override
    public void run() {
      Parallel.forEach(IntStream.range(0, 8).boxed().toList(), this::arrive);
      Scheduler.note(arrived + " " + Set.copyOf(arrived) + " " + UUID.randomUUID());
    }

    private synchronized void arrive(int thread) {
      inside++;
      LockSupport.parkNanos(ThreadLocalRandom.current().nextInt(1_000_000));
      assertThat(inside--).isOne();
      arrived.add(new AtomicInteger(thread));
    }
  }

  @Test
  void theSeedAloneDecidesARace() {
    assertThat(notesOf(Race.class, 1))
        .isEqualTo(notesOf(Race.class, 1))
        .isNotEqualTo(notesOf(Race.class, 2));
  }

  /** Waits of an hour each, of which the last is cut short. */
  public static final class LongWaits implements Runnable {
    private static final long HOUR = Duration.ofHours(1).toNanos();

    @Override
    @SuppressWarnings("WaitNotInLoop") // Nothing wakes it by mistake here.
    public synchronized void run() {
      try {
        long start = System.nanoTime();
        Thread.sleep(Duration.ofNanos(HOUR));
        TimeUnit.NANOSECONDS.timedWait(this, HOUR);
        Semaphore permits = new Semaphore(0);
        assertThat(permits.tryAcquire(1, TimeUnit.HOURS)).isFalse();
        Thread.startVirtualThread(permits::release);
        assertThat(permits.tryAcquire(1, TimeUnit.HOURS)).isTrue();
        assertThat(Duration.ofNanos(System.nanoTime() - start).toMinutes()).isEqualTo(180);
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  @Test
  void waitsTakeSimulatedTime() {
    assertThat(notesOf(LongWaits.class, 1)).isEmpty();
  }

  /** A process that counts seconds, and is frozen, thawed and killed. */
  public static final class Signals implements Runnable {
    @Override
    public void run() {
      SimulatedProcess process = Scheduler.get().newProcess("p", 1);
      process.start("parent", () -> Thread.startVirtualThread(Signals::count));
      for (Runnable signal :
          List.<Runnable>of(process::freeze, process::thaw, process::kill, () -> {})) {
        Waits.pause(Duration.ofMillis(2500));
        signal.run();
      }
    }

    private static void count() {
      for (int second = 0; second < 100; second++) {
        Scheduler.note("tick");
        Waits.pause(Duration.ofSeconds(1));
      }
    }
  }

  @Test
  void aProcessRunsNothingWhileFrozenOrOnceKilled() {
    assertThat(notesOf(Signals.class, 1))
        .map(line -> line.substring(0, 3))
        .containsExactly("0.0", "1.0", "2.0", "5.0", "6.0", "7.0");
  }

  /** Takes the monitor of a class that is not rewritten. */
  public record RealMonitor(StringBuffer shared, CompletableFuture<Thread> runner)
      implements Runnable {
    @Override
    public void run() {
      runner.complete(Thread.currentThread());
      Scheduler.note("a length of " + shared.length());
    }
  }

  @Test
  @SuppressWarnings("JdkObsolete") // It is wanted for its monitor.
  void aMonitorThatIsHeldOutsideTheSimulationChangesNothing() {
    StringBuffer shared = new StringBuffer();
    CompletableFuture<Thread> runner = new CompletableFuture<>();
    CompletableFuture<Outcome> held;
    synchronized (shared) {
      held = CompletableFuture.supplyAsync(() -> LOADER.run(RealMonitor.class, 1, shared, runner));
      while (runner.join().getState() != Thread.State.BLOCKED) {
        Thread.onSpinWait();
      }
    }

    assertThat(held.join().failure()).isEmpty();
    assertThat(held.join().trace().fingerprint())
        .isEqualTo(LOADER.run(RealMonitor.class, 1, shared, runner).trace().fingerprint());
  }

  /** Waits by the real clock. */
  public static final class UnknownWait implements Runnable {
    @Override
    public void run() {
      LockSupport.parkUntil(System.currentTimeMillis() + 60_000);
    }
  }

  @Test
  void aWaitThatWasNotRewrittenFailsTheRun() {
    assertThat(LOADER.run(UnknownWait.class, 1).failure().orElseThrow())
        .hasMessageContaining("A wait that was not rewritten")
        .hasMessageContaining("SchedulerTest:");
  }
}

package io.teraleaf.operator.run;

import io.teraleaf.crds.run.Run;
import io.teraleaf.crds.run.Run.Phase;
import io.teraleaf.crds.run.RunSpec;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.run.Decision.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides, once, what becomes of a resource's runs. It touches nothing itself.
 *
 * <pre>
 * due, and nothing holds it   -> Running
 * Running, work done          -> Succeeded
 * Running, fifth error        -> Failed
 * Running, spec changed/wrong -> Abandoned, and the next run is due
 * </pre>
 */
public final class RunPlanner<P> {
  static final int MAX_FAILURES = 5;
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(5);
  private static final Duration BUSY_POLL = Duration.ofSeconds(5);
  private static final Duration IDLE_POLL = Duration.ofMinutes(1);

  /**
   * A resource's spec, with what belongs to it.
   *
   * @param revision changes with the work that is asked for, but not with when or how fast
   */
  public record Order(RunSpec spec, String revision, Instant created) {}

  /** The planner asks only for what it needs. */
  public interface Surroundings<P> {
    Survey<P> survey();

    /** See {@link RunKind#check}. */
    Survey<P> check();

    /** Another resource that has a run under way on the same subject. */
    Optional<String> rival();
  }

  private final Order order;
  private final Surroundings<P> surroundings;
  private final Instant now;
  private @Nullable Run run;
  private @Nullable Instant next;
  private @Nullable String lastSuccessTime;
  private P progress;
  private Set<String> running = Set.of();
  private boolean stop;
  private Instant wakeTime;

  private RunPlanner(Order order, RunState<P> state, Surroundings<P> surroundings, Instant now) {
    this.order = order;
    this.surroundings = surroundings;
    this.now = now;
    run = state.run();
    next = Optional.ofNullable(state.nextRunTime()).map(Instant::parse).orElse(null);
    lastSuccessTime = state.lastSuccessTime();
    progress = state.progress();
    wakeTime = now.plus(IDLE_POLL);
  }

  public static <P> Decision<P> decide(
      Order order,
      RunState<P> state,
      Tasks.Activity<P> activity,
      Surroundings<P> surroundings,
      Instant now) {
    RunPlanner<P> planner = new RunPlanner<>(order, state, surroundings, now);
    planner.takeIn(activity);
    return planner.decide();
  }

  private void takeIn(Tasks.Activity<P> activity) {
    running = activity.running();
    Run current = current();
    if (current == null) {
      stopTasks();
    } else if (!current.revision().equals(order.revision())) {
      end(current, Phase.ABANDONED, "Its work was changed");
    } else {
      DatabaseException error = null;
      for (Task.Outcome<P> outcome : activity.ended().values()) {
        switch (outcome) {
          case Task.Done<P> done -> progress = done.change().apply(progress);
          case Task.Failed<P> failed -> error = failed.error();
        }
      }
      if (error != null) {
        fail(current, error);
      }
    }
  }

  private void fail(Run current, DatabaseException error) {
    int failures = current.failures() + (error.isPassing() ? 0 : 1);
    Instant retry = now.plus(RETRY_PAUSE.multipliedBy(1L << Math.max(0, failures - 1)));
    Run failed = withRetry(current, failures, error.getMessage(), text(retry));
    run = failed;
    if (failures >= MAX_FAILURES) {
      end(failed, Phase.FAILED, error.getMessage());
    }
  }

  private Decision<P> decide() {
    Timetable timetable;
    try {
      timetable = new Timetable(order.spec());
    } catch (IllegalArgumentException e) {
      next = null;
      return hold(Verdict.of(false, "InvalidSchedule", String.valueOf(e.getMessage())));
    }
    next = nextRun(timetable);
    boolean wanted = current() != null || (next != null && !next.isAfter(now));
    if (order.spec().suspend()) {
      next = null;
      Verdict suspended = Verdict.unknown("Suspended", "The resource is suspended");
      return hold(wanted ? suspended : outcome().orElse(suspended));
    }
    return wanted ? pursue(timetable) : rest();
  }

  /** Times that were missed, however many, give one run. */
  private @Nullable Instant nextRun(Timetable timetable) {
    Run last = run;
    String token = order.spec().runToken();
    boolean requested = token != null && (last == null || !token.equals(last.runToken()));
    boolean undone =
        order.spec().schedule() == null
            && (last == null || !last.revision().equals(order.revision()));
    if (requested || undone || (last != null && last.phase() == Phase.ABANDONED)) {
      return next != null && next.isBefore(now) ? next : now;
    }
    return timetable
        .firstAfter(last == null ? order.created() : Instant.parse(last.startTime()))
        .orElse(null);
  }

  /** A wrong name is told now, rather than when the next run is due. */
  private Decision<P> rest() {
    if (next != null && surroundings.check() instanceof Survey.Wrong<P> wrong) {
      return refuse(wrong);
    }
    return hold(outcome().orElse(Verdict.unknown("Scheduled", "The first run is yet to come")));
  }

  private Decision<P> pursue(Timetable timetable) {
    Survey<P> survey = surroundings.survey();
    timetable.nextChange(now).ifPresent(this::wakeBy);
    Optional<Instant> opens = timetable.closedUntil(now);
    if (opens.isPresent() && !(survey instanceof Survey.Wrong)) {
      return hold(
          Verdict.unknown(
              "OutsideWindow", "The run waits for its window, which opens at " + opens.get()));
    }
    wakeBy(now.plus(BUSY_POLL));
    return switch (survey) {
      case Survey.Wrong<P> wrong -> refuse(wrong);
      case Survey.Unfit<P> unfit -> hold(Verdict.unknown(unfit.reason(), unfit.message()));
      case Survey.Unanswered<P> silence ->
          conclude(Verdict.unknown("DatabaseUnavailable", silence.message()), List.of());
      case Survey.Work<P> work -> {
        Run current = current();
        yield current == null ? begin(work, timetable) : work(current, work);
      }
    };
  }

  private Decision<P> refuse(Survey.Wrong<P> wrong) {
    Run current = current();
    if (current != null) {
      end(current, Phase.ABANDONED, wrong.message());
      next = now;
    }
    return hold(Verdict.of(false, wrong.reason(), wrong.message()));
  }

  private Decision<P> begin(Survey.Work<P> work, Timetable timetable) {
    Optional<String> rival = surroundings.rival();
    if (rival.isPresent()) {
      return hold(
          Verdict.unknown("AnotherRun", "The run waits for that of " + rival.get() + " to end"));
    }
    Instant start = now.truncatedTo(ChronoUnit.SECONDS);
    Run started =
        new Run(
            Phase.RUNNING,
            text(start),
            null,
            null,
            0,
            null,
            order.revision(),
            order.spec().runToken());
    run = started;
    progress = work.begin(start, progress);
    next = timetable.firstAfter(start).orElse(null);
    return work(started, work);
  }

  private Decision<P> work(Run current, Survey.Work<P> work) {
    String retry = current.retryTime();
    if (retry != null && Instant.parse(retry).isAfter(now)) {
      wakeBy(Instant.parse(retry));
      return conclude(
          Verdict.unknown("Retrying", current.message() + ". The run tries again at " + retry),
          List.of());
    }
    run = withRetry(current, current.failures(), null, null);
    Survey.Step<P> step = work.next(current, progress, running);
    progress = step.progress();
    if (!step.finished()) {
      return conclude(Verdict.unknown("Running", step.message()), step.start());
    }
    end(current, Phase.SUCCEEDED, step.message());
    lastSuccessTime = text(now);
    return hold(outcome().orElseThrow());
  }

  private Optional<Verdict> outcome() {
    return Optional.ofNullable(run)
        .flatMap(last ->
            switch (last.phase()) {
              case SUCCEEDED ->
                  Optional.of(Verdict.of(true, "Completed", String.valueOf(last.message())));
              case FAILED ->
                  Optional.of(Verdict.of(false, "RunFailed", String.valueOf(last.message())));
              case RUNNING, ABANDONED -> Optional.empty();
            });
  }

  private @Nullable Run current() {
    return run != null && run.phase() == Phase.RUNNING ? run : null;
  }

  private static Run withRetry(
      Run run, int failures, @Nullable String error, @Nullable String time) {
    return new Run(
        run.phase(), run.startTime(), null, error, failures, time, run.revision(), run.runToken());
  }

  private void end(Run ending, Phase phase, String message) {
    run =
        new Run(
            phase,
            ending.startTime(),
            text(now),
            message,
            ending.failures(),
            null,
            ending.revision(),
            ending.runToken());
    stopTasks();
  }

  private void stopTasks() {
    stop = true;
    running = Set.of();
  }

  private void wakeBy(Instant time) {
    wakeTime = time.isBefore(wakeTime) ? time : wakeTime;
  }

  private Decision<P> hold(Verdict verdict) {
    stopTasks();
    return conclude(verdict, List.of());
  }

  private Decision<P> conclude(Verdict verdict, List<Task<P>> start) {
    if (next != null && next.isAfter(now)) {
      wakeBy(next);
    }
    RunState<P> state =
        new RunState<>(run, next == null ? null : text(next), lastSuccessTime, progress);
    return new Decision<>(state, verdict, stop, start, Duration.between(now, wakeTime));
  }

  private static String text(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}

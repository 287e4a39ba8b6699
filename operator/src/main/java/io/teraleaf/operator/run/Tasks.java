package io.teraleaf.operator.run;

import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Runs the tasks of resources, each on its own thread and connection. The node ends a statement
 * whose connection is lost, so none outlives its task or the operator.
 */
public final class Tasks<P> {
  private static final System.Logger LOG = System.getLogger(Tasks.class.getName());

  /** A resource's tasks at one moment, by key. */
  public record Activity<P>(Set<String> running, Map<String, Task.Outcome<P>> ended) {}

  private record Key(String owner, String task) {}

  private final Map<Key, Thread> running = new HashMap<>();
  private final Map<Key, Task.Outcome<P>> ended = new HashMap<>();

  /** {@code onEnd} is called once the outcome can be seen, unless the task was stopped. */
  public synchronized void start(
      String owner, Task<P> task, Supplier<Session> sessions, Runnable onEnd) {
    Key key = new Key(owner, task.key());
    Thread thread =
        Thread.ofVirtual()
            .name("task " + task.key())
            .unstarted(() -> {
              if (end(key, attempt(task, sessions))) {
                onEnd.run();
              }
            });
    if (running.putIfAbsent(key, thread) == null) {
      thread.start();
    }
  }

  private Task.Outcome<P> attempt(Task<P> task, Supplier<Session> sessions) {
    try {
      return task.runOn(sessions);
    } catch (RuntimeException | Error e) {
      if (!Thread.currentThread().isInterrupted()) {
        LOG.log(System.Logger.Level.WARNING, "Task " + task.key() + " has failed", e);
      }
      return new Task.Failed<>(DatabaseException.unreachable(e.toString()));
    }
  }

  private synchronized boolean end(Key key, Task.Outcome<P> outcome) {
    boolean wanted = running.remove(key, Thread.currentThread());
    if (wanted) {
      ended.put(key, outcome);
    }
    return wanted;
  }

  /** An outcome is listed until it is acknowledged, so a failure to record it loses nothing. */
  public synchronized Activity<P> of(String owner) {
    return new Activity<>(ownedBy(owner, running).keySet(), ownedBy(owner, ended));
  }

  private static <T> Map<String, T> ownedBy(String owner, Map<Key, T> all) {
    Map<String, T> owned = new TreeMap<>();
    all.forEach((key, value) -> {
      if (key.owner().equals(owner)) {
        owned.put(key.task(), value);
      }
    });
    return owned;
  }

  public synchronized void acknowledge(String owner, Activity<P> seen) {
    seen.ended().keySet().forEach(task -> ended.remove(new Key(owner, task)));
  }

  /** Ends a resource's tasks and forgets them. Interrupting a virtual thread closes its socket. */
  public synchronized void stop(String owner) {
    ownedBy(owner, running).values().forEach(Thread::interrupt);
    running.keySet().removeIf(key -> key.owner().equals(owner));
    ended.keySet().removeIf(key -> key.owner().equals(owner));
  }
}

package io.teraleaf.cluster.simulation.runtime;

import java.util.Locale;
import java.util.ResourceBundle;

/** Logs to the trace. An exception that the product logs as its own bug fails the run. */
final class TraceLogger implements System.Logger {
  private static final Level LOWEST = Boolean.getBoolean("verbose") ? Level.DEBUG : Level.INFO;

  private final String name;

  TraceLogger(String name) {
    this.name = name.substring(name.lastIndexOf('.') + 1);
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public boolean isLoggable(Level level) {
    return level.getSeverity() >= LOWEST.getSeverity();
  }

  @Override
  public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
    if (isLoggable(level)) {
      Scheduler.note(name + ": " + message + (thrown == null ? "" : ": " + thrown.getMessage()));
    }
    // By name, as the rewritten class is not the one that this package would see.
    if (thrown != null && !thrown.getClass().getSimpleName().equals("SqlException")) {
      Scheduler.get().fail(new AssertionError("Logged: " + message, thrown));
    }
  }

  @Override
  public void log(Level level, ResourceBundle bundle, String format, Object... arguments) {
    String message =
        arguments == null || arguments.length == 0
            ? format
            : new java.text.MessageFormat(format, Locale.ROOT).format(arguments);
    log(level, bundle, message, (Throwable) null);
  }
}

package io.teraleaf.e2e.console;

import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine;

/** Runs a command-line tool. */
public final class Commands {
  private Commands() {}

  /** Exits with the command's status. Failures of files and servers need no stack trace. */
  public static void runAndExit(Object command, String[] arguments) {
    System.exit(
        new CommandLine(command)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler((failure, line, _) -> {
              if (failure instanceof IOException || failure instanceof SQLException) {
                line.getErr().println("\n" + failure);
                return 1;
              }
              throw failure;
            })
            .execute(arguments));
  }
}

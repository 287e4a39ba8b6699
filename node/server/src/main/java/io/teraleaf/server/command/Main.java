package io.teraleaf.server.command;

import io.quarkus.runtime.annotations.QuarkusMain;
import io.teraleaf.server.application.NodeApplication;

/** The entry point of the {@code teraleaf} launcher. */
@QuarkusMain
public final class Main {
  public static void main(String... arguments) {
    System.exit(
        TeraleafCommand.commandLine(System.getenv(), NodeApplication::runUntilStopped)
            .execute(arguments));
  }
}

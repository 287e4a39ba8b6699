package io.teraleaf.server.command;

import io.quarkus.runtime.annotations.QuarkusMain;
import io.teraleaf.server.application.NodeApplication;
import java.security.Security;

/** The entry point of the {@code teraleaf} launcher. */
@QuarkusMain
public final class Main {
  public static void main(String... arguments) {
    // A node that has moved keeps its host name, which is to be resolved anew at each dial.
    Security.setProperty("networkaddress.cache.ttl", "0");
    Security.setProperty("networkaddress.cache.negative.ttl", "0");
    System.exit(
        TeraleafCommand.commandLine(System.getenv(), NodeApplication::runUntilStopped)
            .execute(arguments));
  }
}

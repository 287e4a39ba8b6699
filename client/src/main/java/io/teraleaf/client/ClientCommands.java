package io.teraleaf.client;

import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** What this module adds to the {@code teraleaf} launcher. */
public final class ClientCommands {
  private ClientCommands() {}

  public static List<CommandLine> all(Map<String, String> environment) {
    return List.of();
  }
}

package io.teraleaf.client;

import io.teraleaf.client.export.ExportCommand;
import io.teraleaf.client.load.ImportCommand;
import io.teraleaf.client.shell.SqlCommand;
import io.teraleaf.client.shell.Streams;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** What this module adds to the {@code teraleaf} launcher. */
public final class ClientCommands {
  private ClientCommands() {}

  public static List<CommandLine> all(Map<String, String> environment) {
    return List.of(
        new CommandLine(new SqlCommand(environment, Streams.standard())),
        new CommandLine(new ImportCommand(environment)),
        new CommandLine(new ExportCommand(environment)));
  }
}

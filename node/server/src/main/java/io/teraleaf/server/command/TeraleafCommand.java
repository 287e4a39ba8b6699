package io.teraleaf.server.command;

import io.teraleaf.client.ClientCommands;
import io.teraleaf.client.connection.Refusal;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Release;
import io.teraleaf.server.config.StartRefused;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The top command, and how all commands report failure: in one line, with no stack trace. */
@Command(name = "teraleaf", description = "A distributed, MySQL-compatible SQL database.")
final class TeraleafCommand {
  @Mixin HelpOptions helpOptions = new HelpOptions();

  private TeraleafCommand() {}

  /**
   * Builds the parser.
   *
   * @param runNode returns when the node has stopped
   */
  static CommandLine commandLine(Map<String, String> environment, Consumer<NodeConfig> runNode) {
    CommandLine start = new CommandLine(new StartCommand(environment, runNode));
    CommandLine cluster = new CommandLine(new ClusterCommand(environment));
    CommandLine top =
        new CommandLine(new TeraleafCommand()).addSubcommand(start).addSubcommand(cluster);
    ClientCommands.all(environment).forEach(top::addSubcommand);
    Stream.of(top, start, cluster)
        .forEach(command -> command.getCommandSpec().version("Teraleaf " + Release.VERSION));
    return top.setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Address.class, Values::address)
        .registerConverter(Duration.class, Values::duration)
        .setDefaultValueProvider(argument -> fromEnvironment(argument, environment))
        .setParameterExceptionHandler((failure, _) -> reportUsage(failure))
        .setExecutionExceptionHandler((failure, command, _) -> reportRefusal(failure, command));
  }

  /** {@code --http-port} is also {@code TERALEAF_HTTP_PORT}; an empty variable is not set. */
  private static @Nullable String fromEnvironment(
      ArgSpec argument, Map<String, String> environment) {
    if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
      return null;
    }
    String name = option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    String value = environment.getOrDefault("TERALEAF_" + name, "");
    return value.isEmpty() ? null : value;
  }

  private static int reportUsage(ParameterException failure) {
    CommandLine command = failure.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    command
        .getErr()
        .println("teraleaf: %s (see '%s --help')".formatted(failure.getMessage(), name));
    return ExitCode.USAGE;
  }

  /** Anything but a refusal is a bug, and keeps its stack trace. */
  private static int reportRefusal(Exception failure, CommandLine command) throws Exception {
    if (!(failure instanceof StartRefused
        || failure instanceof Refusal
        || failure instanceof SqlException
        || failure instanceof UncheckedIOException)) {
      throw failure;
    }
    command.getErr().println("teraleaf: " + failure.getMessage());
    return ExitCode.SOFTWARE;
  }
}

package io.teraleaf.server.command;

import picocli.CommandLine.Option;

/** Picocli's own pair needs {@code ${...}} expansion, which is off so that paths stay as given. */
final class HelpOptions {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Prints the version.")
  boolean version;
}

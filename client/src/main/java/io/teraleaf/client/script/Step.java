package io.teraleaf.client.script;

/** One thing that a script asks for. */
public sealed interface Step {
  /** The line on which it starts. */
  long line();

  /** How a statement ends. */
  enum Ending {
    DELIMITER,
    /** {@code \G}, which asks for a line for each value. */
    VERTICAL,
    END_OF_INPUT
  }

  /** A statement. It stays bytes, since a dump's strings need not be UTF-8. */
  record Sql(long line, byte[] text, Ending ending) implements Step {}

  /** A line for the shell itself. The name is in lower case. */
  record Command(long line, String name, String argument) implements Step {}
}

package io.teraleaf.client.shell;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.BooleanSupplier;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/**
 * What the shell reads and writes.
 *
 * @param interactive whether a person is at a terminal that has both input and output
 */
public record Streams(
    InputStream in,
    OutputStream out,
    OutputStream errors,
    BooleanSupplier interactive,
    BooleanSupplier outIsTerminal) {

  /** Those of this process. {@code System.out} would hide that nobody is reading any more. */
  @SuppressWarnings("SystemConsoleNull") // Since Java 25 it is null again without a terminal.
  public static Streams standard() {
    return new Streams(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        System.err,
        () -> System.console() != null,
        Streams::isOutputTerminal);
  }

  private static boolean isOutputTerminal() {
    try {
      return TerminalProvider.load(Prompt.PROVIDER).isSystemStream(SystemStream.Output);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}

package io.teraleaf.client.connection;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Ends a command with one line that names the cause, and no stack trace. */
public class Refusal extends RuntimeException {
  public Refusal(String message) {
    super(message);
  }

  public Refusal(String message, Throwable cause) {
    super(message, cause);
  }

  /** A file that cannot be used, as in {@code Refusal.of("read", path, failure)}. */
  public static Refusal of(String verb, Object file, IOException failure) {
    String reason =
        switch (failure) {
          case NoSuchFileException _ -> "there is no such file or folder";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException other when other.getReason() != null -> other.getReason();
          default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        };
    return new Refusal("Cannot %s %s: %s".formatted(verb, file, reason), failure);
  }
}

package io.teraleaf.server.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The machine's name. The JDK gives it only after asking a name server, which may stall. */
public final class HostName {
  private HostName() {}

  /** The fallback is for systems other than Linux. */
  public static String orElse(String fallback) {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException _) {
      return fallback;
    }
  }
}

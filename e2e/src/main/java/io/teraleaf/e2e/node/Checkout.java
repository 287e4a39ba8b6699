package io.teraleaf.e2e.node;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/** The checkout that {@code ./dev} runs from. */
public final class Checkout {
  private Checkout() {}

  public static Path root() {
    return Path.of(requireNonNull(System.getProperty("teraleaf.root"), "Run this through ./dev"));
  }

  public static Path distribution() {
    return root().resolve("target/dist");
  }

  public static Path launcher() {
    return distribution().resolve("bin/teraleaf");
  }
}

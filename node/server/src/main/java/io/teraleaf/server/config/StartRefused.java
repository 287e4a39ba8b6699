package io.teraleaf.server.config;

/** A node will not start, for a reason that one line explains to whoever started it. */
public final class StartRefused extends RuntimeException {
  public StartRefused(String reason) {
    super(reason);
  }

  public StartRefused(String reason, Throwable cause) {
    super(reason, cause);
  }
}

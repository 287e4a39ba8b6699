package io.teraleaf.server.console;

import java.time.Duration;

/** What the console allows. */
final class Limits {
  static final int SIGN_IN_BYTES = 16 << 10;
  static final int REQUEST_BYTES = 8 << 20;

  /** A request is copied several times: as bytes, as text and as values. */
  static final long HELD_REQUEST_BYTES = Runtime.getRuntime().maxMemory() / 16;

  static final Duration REQUEST_ARRIVAL = Duration.ofMinutes(1);

  static final int UNFINISHED_SIGN_INS = 64;
  static final int SIGN_INS = 1024;
  static final int SIGN_INS_OF_ACCOUNT = 32;
  static final Duration SIGN_IN_IDLE = Duration.ofHours(2);

  static final int SESSIONS = 512;
  static final int SESSIONS_OF_ACCOUNT = 128;
  static final int TABS_OF_SIGN_IN = 16;
  static final int SIDE_SESSIONS_OF_SIGN_IN = 32;

  static final int DEFAULT_ROWS = 100_000;
  static final int ROWS = 1_000_000;
  static final long RESULT_BYTES = 64 << 20;

  private Limits() {}
}

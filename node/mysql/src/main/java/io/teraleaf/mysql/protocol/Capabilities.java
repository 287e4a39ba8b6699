package io.teraleaf.mysql.protocol;

/** The optional parts of the protocol that both sides of a connection know. */
record Capabilities(int flags) {
  static final int LONG_PASSWORD = 1;
  static final int FOUND_ROWS = 1 << 1;
  static final int LONG_FLAG = 1 << 2;
  static final int CONNECT_WITH_DATABASE = 1 << 3;
  static final int LOCAL_FILES = 1 << 7;
  static final int PROTOCOL_41 = 1 << 9;
  static final int INTERACTIVE = 1 << 10;
  static final int TLS = 1 << 11;
  static final int TRANSACTIONS = 1 << 13;
  static final int SECURE_CONNECTION = 1 << 15;
  static final int MULTI_STATEMENTS = 1 << 16;
  static final int MULTI_RESULTS = 1 << 17;
  static final int PREPARED_MULTI_RESULTS = 1 << 18;
  static final int PLUGIN_AUTHENTICATION = 1 << 19;
  static final int LONG_AUTHENTICATION_DATA = 1 << 21;
  static final int DEPRECATE_EOF = 1 << 24;

  static final Capabilities OFFERED =
      new Capabilities(
          LONG_PASSWORD
              | FOUND_ROWS
              | LONG_FLAG
              | CONNECT_WITH_DATABASE
              | LOCAL_FILES
              | PROTOCOL_41
              | INTERACTIVE
              | TRANSACTIONS
              | SECURE_CONNECTION
              | MULTI_STATEMENTS
              | MULTI_RESULTS
              | PREPARED_MULTI_RESULTS
              | PLUGIN_AUTHENTICATION
              | LONG_AUTHENTICATION_DATA
              | DEPRECATE_EOF);

  boolean has(int flag) {
    return (flags & flag) != 0;
  }

  /** Clients set flags that were not offered and then do not use them. */
  Capabilities offeredPart() {
    return new Capabilities(flags & OFFERED.flags);
  }
}

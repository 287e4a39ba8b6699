package io.teraleaf.core.schema;

/** The name of an account. The host is a pattern, in lower case. */
public record Account(String user, String host) {
  public static final int MAX_USER_LENGTH = 32;
  public static final int MAX_HOST_LENGTH = 255;

  /** As messages show it. */
  public String quoted() {
    return "'" + user + "'@'" + host + "'";
  }

  @Override
  public String toString() {
    return user + "@" + host;
  }
}

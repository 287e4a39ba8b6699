package io.teraleaf.core.schema;

/** The user that a DEFINER clause names. */
public record Account(String user, String host) {
  public static final int MAX_USER_LENGTH = 32;
  public static final int MAX_HOST_LENGTH = 255;

  @Override
  public String toString() {
    return user + "@" + host;
  }
}

package io.teraleaf.mysql.handler;

/** Drivers choose their dialect and their start-up statements by this version. */
public final class ServerVersion {
  public static final String TEXT = "8.4.0-Teraleaf";

  private ServerVersion() {}
}

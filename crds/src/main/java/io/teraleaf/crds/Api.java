package io.teraleaf.crds;

/** The group and version of all resources. */
public final class Api {
  public static final String GROUP = "teraleaf.io";
  public static final String VERSION = "v1alpha1";

  private Api() {}
}

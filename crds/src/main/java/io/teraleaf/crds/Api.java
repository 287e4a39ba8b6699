package io.teraleaf.crds;

/** The group and version of all resources. */
public final class Api {
  public static final String GROUP = "teraleaf.io";
  public static final String VERSION = "v1alpha1";

  /** A place for backups: a bucket and a prefix, with no keys or options. */
  public static final String S3_LOCATION =
      "^s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[^/?\\\\]+)*/?$";

  private Api() {}
}

package io.teraleaf.cluster.backup;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where a node may keep backups.
 *
 * @param root the folder under which all other than S3 locations lie
 * @param s3AccessKey empty if it is not set, like the secret key
 */
public record BackupSettings(
    Optional<Path> root,
    Optional<URI> s3Endpoint,
    Optional<String> s3Region,
    String s3AccessKey,
    String s3SecretKey) {
  public static final BackupSettings NONE =
      new BackupSettings(Optional.empty(), Optional.empty(), Optional.empty(), "", "");

  public BackupSettings {
    // The value is not repeated, since a wrong one may hold a password.
    require(
        s3Endpoint.map(BackupSettings::isPlainHttp).orElse(true),
        "--s3-endpoint must be like https://HOST[:PORT], without a user or a query");
    require(
        s3Region.map(region -> region.matches("[A-Za-z0-9_-]{1,63}")).orElse(true),
        "--s3-region must be a name such as eu-west-1");
    require(
        s3AccessKey.isEmpty() == s3SecretKey.isEmpty(),
        "Set both TERALEAF_S3_ACCESS_KEY and TERALEAF_S3_SECRET_KEY, or neither");
    require(
        s3AccessKey.matches("[!-~]*"),
        "TERALEAF_S3_ACCESS_KEY must be printable ASCII without spaces");
  }

  public static BackupSettings under(Path root) {
    return new BackupSettings(Optional.of(root), Optional.empty(), Optional.empty(), "", "");
  }

  private static boolean isPlainHttp(URI endpoint) {
    return ("http".equals(endpoint.getScheme()) || "https".equals(endpoint.getScheme()))
        && endpoint.getHost() != null
        && endpoint.getRawUserInfo() == null
        && endpoint.getRawQuery() == null;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new SqlException(ErrorCode.BAD_ARGUMENTS, message);
    }
  }

  @Override
  public String toString() {
    return "backups under " + root + " and at " + s3Endpoint.map(URI::toString).or(() -> s3Region);
  }
}

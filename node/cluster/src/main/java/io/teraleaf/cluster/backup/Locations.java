package io.teraleaf.cluster.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.cluster.backup.store.FileStore;
import io.teraleaf.cluster.backup.store.S3Clients;
import io.teraleaf.cluster.backup.store.S3Store;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Turns the location that a statement names into a store. */
final class Locations {
  private static final int MAX_BYTES = 512;
  private static final String S3 = "s3://";
  private static final Pattern OTHER_SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*://).*");
  private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");

  private Locations() {}

  /** Its errors do not repeat the location, in which a user may have put a password. */
  static FileStore open(
      String location,
      BackupSettings settings,
      FileStore.Folders folders,
      BooleanSupplier cancelled) {
    require(location.getBytes(UTF_8).length <= MAX_BYTES, "is longer than " + MAX_BYTES + " bytes");
    require(
        location.chars().noneMatch(each -> each == '\\' || Character.isISOControl(each)),
        "has a backslash or a control character");
    if (location.startsWith(S3)) {
      return inS3(location.substring(S3.length()), settings, cancelled);
    }
    var other = OTHER_SCHEME.matcher(location);
    if (other.matches()) {
      throw SqlException.notSupported("backups at " + other.group(1));
    }
    Path root = settings.root().orElseThrow(() -> notSetUp("in a folder", "--backup-root"));
    require(!location.startsWith("/"), "must be relative to --backup-root");
    return folders.open(root, stepsOf(location));
  }

  private static FileStore inS3(String path, BackupSettings settings, BooleanSupplier cancelled) {
    List<String> steps = stepsOf(path);
    require(
        BUCKET.matcher(steps.getFirst()).matches() && !path.contains("?"),
        "must be like s3://bucket/prefix, without keys or options");
    if (settings.s3Endpoint().isEmpty() && settings.s3Region().isEmpty()) {
      throw notSetUp("in S3", "--s3-endpoint or --s3-region");
    }
    if (settings.s3AccessKey().isEmpty()) {
      throw notSetUp("in S3", "TERALEAF_S3_ACCESS_KEY and TERALEAF_S3_SECRET_KEY");
    }
    return new S3Store(
        S3Clients.open(
            settings.s3Endpoint(),
            settings.s3Region(),
            settings.s3AccessKey(),
            settings.s3SecretKey()),
        steps.getFirst(),
        steps.subList(1, steps.size()),
        cancelled);
  }

  private static List<String> stepsOf(String path) {
    String trimmed = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    List<String> steps = List.of(trimmed.split("/", -1));
    require(
        steps.stream().noneMatch(step -> step.isEmpty() || step.equals(".") || step.equals("..")),
        "has a part that is empty, '.' or '..'");
    return steps;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new SqlException(ErrorCode.BAD_ARGUMENTS, "The backup location " + problem);
    }
  }

  private static SqlException notSetUp(String where, String settings) {
    return new SqlException(
        ErrorCode.OPTION_PREVENTS_STATEMENT,
        "Backups " + where + " need an aggregator that was started with " + settings);
  }
}

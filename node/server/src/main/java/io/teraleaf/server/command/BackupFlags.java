package io.teraleaf.server.command;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.server.config.Secrets;
import io.teraleaf.server.config.StartRefused;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code teraleaf start} that say where backups may go. */
final class BackupFlags {
  @Option(
      names = "--backup-root",
      paramLabel = "DIR",
      description = "The folder under which backups other than those in S3 lie.")
  @Nullable String root;

  @Option(
      names = "--s3-endpoint",
      paramLabel = "URL",
      description = "The S3 service for backups, if it is not Amazon's.")
  @Nullable String endpoint;

  @Option(names = "--s3-region", paramLabel = "NAME", description = "Its region.")
  @Nullable String region;

  BackupSettings toSettings(Map<String, String> environment) {
    return new BackupSettings(
        Optional.ofNullable(root).map(text -> Values.folder("--backup-root", text)),
        Optional.ofNullable(endpoint).map(BackupFlags::parseEndpoint),
        Optional.ofNullable(region),
        Secrets.read(environment, "TERALEAF_S3_ACCESS_KEY"),
        Secrets.read(environment, "TERALEAF_S3_SECRET_KEY"));
  }

  /** Not left to the parser, which would print a wrong value along with any password in it. */
  private static URI parseEndpoint(String text) {
    try {
      return new URI(text);
    } catch (URISyntaxException _) {
      throw new StartRefused("--s3-endpoint must be like https://HOST[:PORT]");
    }
  }
}

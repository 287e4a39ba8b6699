package io.teraleaf.server.command;

import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.server.config.ClusterOptions;
import io.teraleaf.server.config.HostName;
import io.teraleaf.server.config.StartRefused;
import io.teraleaf.server.config.TlsFiles;
import io.teraleaf.server.config.ZoneFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code teraleaf start} that concern other nodes. */
final class ClusterFlags {
  @Option(
      names = "--join",
      split = ",",
      paramLabel = "HOST:NODE_PORT",
      description = "Nodes of the cluster to join. Without it, an empty folder founds a cluster.")
  List<Address> join = new ArrayList<>();

  @Option(
      names = "--advertise",
      paramLabel = "HOST[:PORT]",
      description = "Where other nodes dial this one (default: --bind and --node-port).")
  @Nullable String advertise;

  @Option(
      names = "--host-name",
      paramLabel = "NAME",
      description = "Copies go to different hosts (default: this machine's name).")
  String hostName = HostName.orElse("");

  @Option(
      names = "--zone",
      paramLabel = "NAME",
      description = "Copies go to different zones where those are known.")
  String zone = "";

  @Option(
      names = "--zone-file",
      paramLabel = "FILE",
      description = "Reads the zone from a file, and waits while that is empty.")
  @Nullable Path zoneFile;

  @Option(
      names = "--redundancy-delay",
      paramLabel = "TIME",
      description =
          "How long an offline leaf keeps its copies before they are made elsewhere (default: 5m).")
  Duration redundancyDelay = ClusterOptions.DEFAULT_REDUNDANCY_DELAY;

  @Option(
      names = "--node-tls-cert",
      paramLabel = "FILE",
      description = "This node's certificate chain, for mutual TLS between nodes.")
  @Nullable Path certificate;

  @Option(names = "--node-tls-key", paramLabel = "FILE", description = "Its private key.")
  @Nullable Path key;

  @Option(
      names = "--node-tls-ca",
      paramLabel = "FILE",
      description = "The authorities to trust. All three are PEM files, and are reloaded.")
  @Nullable Path authorities;

  ClusterOptions toOptions() {
    return new ClusterOptions(
        join,
        Optional.ofNullable(advertise).map(ClusterFlags::parseAdvertised),
        hostName,
        zone(),
        redundancyDelay,
        tlsFiles());
  }

  private String zone() {
    if (zoneFile == null) {
      return zone;
    }
    if (!zone.isEmpty()) {
      throw new StartRefused("Set --zone or --zone-file, not both");
    }
    return ZoneFile.await(zoneFile);
  }

  private static Address parseAdvertised(String text) {
    try {
      if (text.matches("[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,}")) {
        return new Address(text, 0);
      }
      return text.matches(".*:[^\\]]*")
          ? Address.parse(text)
          : new Address(Address.parse(text + ":1").host(), 0);
    } catch (SqlException e) {
      throw new StartRefused("--advertise '" + text + "' is not HOST or HOST:PORT", e);
    }
  }

  private Optional<TlsFiles> tlsFiles() {
    if (certificate != null && key != null && authorities != null) {
      return Optional.of(new TlsFiles(certificate, key, authorities));
    }
    if (certificate != null || key != null || authorities != null) {
      throw new StartRefused(
          "Set all of --node-tls-cert, --node-tls-key and --node-tls-ca, or none");
    }
    return Optional.empty();
  }
}

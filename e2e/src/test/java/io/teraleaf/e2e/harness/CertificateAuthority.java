package io.teraleaf.e2e.harness;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Makes the PEM files of nodes with {@code openssl}, as a user would. */
public record CertificateAuthority(Path folder) {
  private static final String[] NEW_CERTIFICATE =
      "req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1".split(" ", -1);

  public static CertificateAuthority create(Path folder) throws IOException, InterruptedException {
    Program.of(Tool.OPENSSL.require())
        .with(NEW_CERTIFICATE)
        .with("-subj", "/CN=" + folder.getFileName(), "-keyout", "ca.key", "-out", "ca.crt")
        .in(Files.createDirectories(folder))
        .succeed();
    return new CertificateAuthority(folder);
  }

  /** Writes, or replaces, a key, its certificate and the trusted authorities in a folder. */
  public Path issue(Path identity, CertificateAuthority... trusted)
      throws IOException, InterruptedException {
    Program.of(Tool.OPENSSL.require())
        .with(NEW_CERTIFICATE)
        .with("-subj", "/CN=node", "-addext", "basicConstraints=CA:FALSE")
        .with("-CA", "ca.crt", "-CAkey", "ca.key", "-keyout", "node.key", "-out", "node.crt")
        .in(folder)
        .succeed();
    StringBuilder authorities = new StringBuilder();
    for (CertificateAuthority authority : trusted) {
      authorities.append(Files.readString(authority.folder.resolve("ca.crt")));
    }
    Files.writeString(folder.resolve("trusted.crt"), authorities);
    Files.createDirectories(identity);
    for (String file : List.of("node.key", "node.crt", "trusted.crt")) {
      Files.move(folder.resolve(file), identity.resolve(file), ATOMIC_MOVE);
    }
    return identity;
  }

  public static NodeCommand use(Path identity, NodeCommand node) {
    return node.withFlag("--node-tls-cert", identity.resolve("node.crt"))
        .withFlag("--node-tls-key", identity.resolve("node.key"))
        .withFlag("--node-tls-ca", identity.resolve("trusted.crt"));
  }
}

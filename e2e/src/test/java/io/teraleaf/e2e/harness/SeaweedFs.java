package io.teraleaf.e2e.harness;

import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.Ports;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An S3 server on loopback, with one user and the bucket {@code vault}. */
public final class SeaweedFs implements AutoCloseable {
  public static final String ACCESS_KEY = "teraleaf-test-access";
  public static final String SECRET_KEY = "teraleaf-test-secret";

  private static final String USERS =
      """
      {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
        "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}\
      """
          .formatted(ACCESS_KEY, SECRET_KEY);

  private final Process process;
  private final Map<String, Integer> ports = new LinkedHashMap<>();

  public SeaweedFs(Path folder) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of(Tool.SEAWEEDFS.require(), "server", "-s3"));
    for (String part : List.of("master", "volume", "filer", "s3")) {
      for (String flag : List.of(part + ".port", part + ".port.grpc")) {
        ports.put(flag, Ports.free());
        words.add("-" + flag + "=" + ports.get(flag));
      }
    }
    Collections.addAll(
        words,
        "-dir=" + folder,
        "-ip=" + NodeCommand.LOOPBACK,
        "-ip.bind=" + NodeCommand.LOOPBACK,
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=256",
        "-volume.max=32",
        "-s3.port.iceberg=0",
        "-filer.localSocket=" + folder.resolve("filer.sock"),
        "-s3.localSocket=" + folder.resolve("s3.sock"),
        "-s3.config=" + Files.writeString(folder.resolve("users.json"), USERS));
    process =
        new ProcessBuilder(words)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    try {
      await().atMost(Duration.ofMinutes(2)).ignoreExceptions().until(this::createBucket);
    } catch (RuntimeException e) {
      close();
      throw new IOException(
          "SeaweedFS did not start:\n" + Files.readString(folder.resolve("log")), e);
    }
  }

  /** A bucket is a folder of the filer, which asks for no signature. */
  private boolean createBucket() throws IOException {
    new Socket(InetAddress.ofLiteral(NodeCommand.LOOPBACK), ports.get("s3.port")).close();
    HttpURLConnection request =
        (HttpURLConnection)
            URI.create(urlOf("filer.port") + "/buckets/vault/")
                .toURL()
                .openConnection(Proxy.NO_PROXY);
    request.setRequestMethod("POST");
    return request.getResponseCode() == HttpURLConnection.HTTP_CREATED;
  }

  private String urlOf(String port) {
    return "http://" + NodeCommand.LOOPBACK + ":" + ports.get(port);
  }

  public int port() {
    return ports.get("s3.port");
  }

  /** Gives a node this server's address and keys. */
  public NodeCommand offerTo(NodeCommand node) {
    return node.withFlag("--s3-endpoint", urlOf("s3.port"))
        .withVariable("TERALEAF_S3_ACCESS_KEY", ACCESS_KEY)
        .withVariable("TERALEAF_S3_SECRET_KEY", SECRET_KEY);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

package io.teraleaf.server.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.teraleaf.cluster.backup.BackupSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Enough of S3 for one bucket, {@code vault}, on loopback. Tests act in the middle of requests. */
public final class FakeS3 implements AutoCloseable {
  static final String ACCESS_KEY = "the-access-key";
  static final String SECRET_KEY = "the-secret-key";

  private static final String BUCKET = "/vault";
  private static final int PAGE_KEYS = 7;

  record Stored(byte[] bytes, Instant modified) {}

  interface Action {
    void run() throws Exception;
  }

  private record Hook(
      String request, AtomicInteger left, Action action, CompletableFuture<Void> done) {}

  final NavigableMap<String, Stored> files = new ConcurrentSkipListMap<>();

  /** Each as a method, a space and a key. */
  final Queue<String> requests = new ConcurrentLinkedQueue<>();

  private final HttpServer server;
  private final List<Hook> hooks = new CopyOnWriteArrayList<>();
  private volatile String refused = "";

  public FakeS3() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.setExecutor(Thread::startVirtualThread);
    server.createContext("/", this::serve);
    server.start();
  }

  BackupSettings settings() {
    return settings(Optional.empty());
  }

  public BackupSettings settings(Optional<Path> root) {
    return new BackupSettings(
        root,
        Optional.of(URI.create("http://127.0.0.1:" + server.getAddress().getPort())),
        Optional.empty(),
        ACCESS_KEY,
        SECRET_KEY);
  }

  /** Holds up the n-th request from now that matches a pattern, until the action has ended. */
  CompletableFuture<Void> before(int n, String request, Action action) {
    Hook hook = new Hook(request, new AtomicInteger(n), action, new CompletableFuture<>());
    hooks.add(hook);
    return hook.done();
  }

  void refuse(String request) {
    refused = request;
  }

  List<String> keys(String pattern) {
    return files.keySet().stream().filter(key -> key.matches(pattern)).toList();
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      // Else each answer would wait for a delayed acknowledgement of its head.
      exchange.getResponseHeaders().add("Connection", "close");
      String path = exchange.getRequestURI().getPath();
      String key = path.substring(Math.min(path.length(), BUCKET.length() + 1));
      String request = exchange.getRequestMethod() + " " + key;
      byte[] body = exchange.getRequestBody().readAllBytes();
      requests.add(request);
      runHooks(request);
      if (!path.startsWith(BUCKET)) {
        fail(exchange, 404, "NoSuchBucket");
      } else if (request.matches(refused)) {
        fail(exchange, 403, "AccessDenied");
      } else if (key.isEmpty()) {
        reply(exchange, 200, list(exchange.getRequestURI().getRawQuery()).getBytes(UTF_8));
      } else {
        answer(exchange, key, body);
      }
    }
  }

  private void runHooks(String request) {
    for (Hook hook : hooks) {
      if (request.matches(hook.request()) && hook.left().decrementAndGet() == 0) {
        try {
          hook.action().run();
          hook.done().complete(null);
        } catch (Exception | AssertionError e) {
          hook.done().completeExceptionally(e);
        }
      }
    }
  }

  private void answer(HttpExchange exchange, String key, byte[] body) throws IOException {
    switch (exchange.getRequestMethod()) {
      case "PUT" -> {
        files.put(key, new Stored(body, Instant.now()));
        exchange.sendResponseHeaders(200, -1);
      }
      case "DELETE" -> {
        files.remove(key);
        exchange.sendResponseHeaders(204, -1);
      }
      default -> {
        Stored found = files.get(key);
        if (found == null) {
          fail(exchange, 404, "NoSuchKey");
        } else {
          reply(exchange, 200, found.bytes());
        }
      }
    }
  }

  private String list(String query) {
    Map<String, String> options = new HashMap<>();
    for (String option : query.split("&", -1)) {
      String[] sides = option.split("=", 2);
      options.put(sides[0], URLDecoder.decode(sides[1], UTF_8));
    }
    List<Map.Entry<String, Stored>> page =
        files.tailMap(options.getOrDefault("continuation-token", ""), false).entrySet().stream()
            .filter(file -> file.getKey().startsWith(options.get("prefix")))
            .limit(PAGE_KEYS)
            .toList();
    StringBuilder xml = new StringBuilder("<ListBucketResult>");
    for (var file : page) {
      xml.append(
          "<Contents><Key>%s</Key><Size>%d</Size><LastModified>%s</LastModified></Contents>"
              .formatted(
                  file.getKey(), file.getValue().bytes().length, file.getValue().modified()));
    }
    if (page.size() == PAGE_KEYS) {
      xml.append("<IsTruncated>true</IsTruncated><NextContinuationToken>")
          .append(page.getLast().getKey())
          .append("</NextContinuationToken>");
    }
    return xml.append("</ListBucketResult>").toString();
  }

  /** Its message quotes the credentials, as some servers' do. */
  private static void fail(HttpExchange exchange, int status, String code) throws IOException {
    String message = exchange.getRequestHeaders().getFirst("Authorization");
    String xml = "<Error><Code>%s</Code><Message>%s</Message></Error>".formatted(code, message);
    reply(exchange, status, xml.getBytes(UTF_8));
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

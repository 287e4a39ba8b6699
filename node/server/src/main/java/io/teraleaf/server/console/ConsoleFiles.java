package io.teraleaf.server.console;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** Serves the console's own files, and those of its libraries without their versions. */
final class ConsoleFiles {
  /** No part begins with a dot and nothing is decoded, so no path leads out of its folder. */
  private static final Pattern PATH =
      Pattern.compile("/(console|webjars/([\\w-]+))((?:/[\\w-][\\w.-]*+)++)");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "mjs", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "json", "application/json",
          "sql", "text/plain; charset=utf-8",
          "svg", "image/svg+xml",
          "png", "image/png");

  /** Where the jars of each Maven group keep their files. */
  private static final Map<String, String> LIBRARY_FOLDERS =
      Map.of(
          "org.webjars.npm", "META-INF/resources/webjars/",
          "org.mvnpm", "META-INF/resources/_static/");

  private record Content(String type, byte[] bytes, String tag) {}

  private ConsoleFiles() {}

  static void serve(HttpServerRequest request) {
    if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
      request.response().putHeader("Allow", "GET, HEAD");
      throw new Refusal(HttpResponseStatus.METHOD_NOT_ALLOWED, "Files are fetched with GET");
    }
    String path =
        "/".equals(request.path()) ? "/console/index.html" : String.valueOf(request.path());
    Vertx.currentContext()
        .executeBlocking(() -> load(path).orElseThrow(ConsoleFiles::notFound), false)
        .onSuccess(content -> send(content, request))
        .onFailure(failure -> Refusal.of(failure).sendTo(request));
  }

  private static Refusal notFound() {
    return new Refusal(HttpResponseStatus.NOT_FOUND, "The console has no such file");
  }

  private static void send(Content content, HttpServerRequest request) {
    HttpServerResponse response =
        request.response().putHeader("Cache-Control", "no-cache").putHeader("ETag", content.tag());
    String cached = request.getHeader("If-None-Match");
    if (cached != null && cached.contains(content.tag())) {
      response.setStatusCode(HttpResponseStatus.NOT_MODIFIED.code()).end();
    } else {
      response.putHeader("Content-Type", content.type()).end(Buffer.buffer(content.bytes()));
    }
  }

  private static Optional<Content> load(String path) throws IOException {
    Matcher parts = PATH.matcher(path);
    String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
    if (type == null || !parts.matches()) {
      return Optional.empty();
    }
    String library = parts.group(2);
    // A library's own pages, such as its demos, must not run with the console's origin.
    if (library != null && path.endsWith(".html")) {
      return Optional.empty();
    }
    Optional<String> folder = library == null ? Optional.of("console") : folderOf(library);
    if (folder.isEmpty()) {
      return Optional.empty();
    }
    return read(folder.get() + parts.group(3)).map(bytes -> new Content(type, bytes, tagOf(bytes)));
  }

  private static Optional<String> folderOf(String library) throws IOException {
    for (Map.Entry<String, String> group : LIBRARY_FOLDERS.entrySet()) {
      Optional<byte[]> description =
          read("META-INF/maven/" + group.getKey() + "/" + library + "/pom.properties");
      if (description.isPresent()) {
        Properties pom = new Properties();
        pom.load(new ByteArrayInputStream(description.get()));
        return Optional.of(group.getValue() + library + "/" + pom.getProperty("version"));
      }
    }
    return Optional.empty();
  }

  private static Optional<byte[]> read(String resource) throws IOException {
    try (InputStream in = ConsoleFiles.class.getResourceAsStream("/" + resource)) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    }
  }

  private static String tagOf(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return "\"%x-%x\"".formatted(bytes.length, checksum.getValue());
  }
}

package io.teraleaf.server.console;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** Serves the console's files, among which the build puts those of its libraries. */
final class ConsoleFiles {
  /** No part begins with a dot and nothing is decoded, so no path leads out of its folder. */
  private static final Pattern PATH = Pattern.compile("/console(?:/[\\w-][\\w.-]*+)++");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private record Content(String type, byte[] bytes, String tag) {}

  private ConsoleFiles() {}

  static void serve(HttpServerRequest request) {
    if (!request.method().equals(HttpMethod.GET) && !request.method().equals(HttpMethod.HEAD)) {
      request.response().putHeader("Allow", "GET, HEAD");
      throw new Refusal(HttpResponseStatus.METHOD_NOT_ALLOWED, "Files are fetched with GET");
    }
    String path =
        "/".equals(request.path()) ? "/console/index.html" : String.valueOf(request.path());
    requireNonNull(Vertx.currentContext())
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
    String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
    if (type == null || !PATH.matcher(path).matches()) {
      return Optional.empty();
    }

    try (InputStream in = ConsoleFiles.class.getResourceAsStream(path)) {
      if (in == null) {
        return Optional.empty();
      }
      byte[] bytes = in.readAllBytes();
      return Optional.of(new Content(type, bytes, tagOf(bytes)));
    }
  }

  private static String tagOf(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return "\"%x-%x\"".formatted(bytes.length, checksum.getValue());
  }
}

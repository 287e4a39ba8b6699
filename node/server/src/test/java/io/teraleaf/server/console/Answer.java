package io.teraleaf.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** The lines that a query was answered with. */
record Answer(List<JsonObject> lines) {
  static Answer read(InputStream body) throws IOException {
    try (body) {
      return new Answer(
          new String(body.readAllBytes(), UTF_8).lines().map(JsonObject::new).toList());
    }
  }

  List<JsonObject> all(String type) {
    return lines.stream().filter(line -> line.getString("type").equals(type)).toList();
  }

  JsonObject last(String type) {
    return all(type).getLast();
  }

  int errorCode() {
    return last("error").getInteger("code");
  }

  long connectionId() {
    return last("end").getLong("connectionId");
  }

  List<String> types() {
    return lines.stream().map(line -> line.getString("type")).toList();
  }

  List<List<Object>> rows() {
    return all("rows").stream()
        .flatMap(line -> line.getJsonArray("rows").stream())
        .map(row -> ((JsonArray) row).stream().toList())
        .toList();
  }
}

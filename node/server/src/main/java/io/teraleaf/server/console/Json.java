package io.teraleaf.server.console;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Writes the objects that the console's API answers with. */
final class Json {
  static final JsonFactory FACTORY = new JsonFactory().setRootValueSeparator(null);

  /** The members of an object. */
  interface Members {
    void write(JsonGenerator json) throws IOException;
  }

  private Json() {}

  static void send(HttpServerResponse response, Members members) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      json.writeStartObject();
      members.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    response.putHeader("Content-Type", "application/json").end(Buffer.buffer(bytes.toByteArray()));
  }
}

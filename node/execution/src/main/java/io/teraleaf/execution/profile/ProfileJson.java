package io.teraleaf.execution.profile;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;

/** A profile as a JSON object, in which each operator lists its {@code inputs}. */
public final class ProfileJson {
  private static final JsonFactory JSON = new JsonFactory();

  private ProfileJson() {}

  public static String of(OperatorProfile profile) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text).useDefaultPrettyPrinter()) {
      write(json, profile);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonGenerator json, OperatorProfile operator) throws IOException {
    json.writeStartObject();
    json.writeStringField("executor", operator.name());
    json.writeStringField("detail", operator.detail());
    json.writeNumberField("rows", operator.rows());
    json.writeNumberField("time_ms", BigDecimal.valueOf(operator.nanos() / 1000, 3));
    for (var counter : operator.counters().entrySet()) {
      json.writeNumberField(counter.getKey(), counter.getValue());
    }
    for (var label : operator.labels().entrySet()) {
      json.writeFieldName(label.getKey());
      json.writeArray(label.getValue().toArray(String[]::new), 0, label.getValue().size());
    }
    json.writeArrayFieldStart("inputs");
    for (OperatorProfile input : operator.inputs()) {
      write(json, input);
    }
    json.writeEndArray();
    json.writeEndObject();
  }
}

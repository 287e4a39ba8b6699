package io.teraleaf.execution.profile;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** A profile as a JSON object, in which each operator lists its {@code inputs}. */
public final class ProfileJson {
  private static final JsonFactory JSON = new JsonFactory();

  private static final int MAX_LISTED_PARTITIONS = 128;

  private ProfileJson() {}

  public static String of(StatementProfile profile) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeNumberField("elapsed_ms", millis(profile.elapsedNanos()));
      writeFields(json, profile, profile.root());
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void writeFields(
      JsonGenerator json, StatementProfile profile, OperatorProfile operator) throws IOException {
    json.writeStringField("executor", operator.name());
    json.writeStringField("detail", operator.detail());
    json.writeNumberField("rows", operator.rows());
    OptionalLong estimate = profile.estimatedRows().apply(operator);
    if (estimate.isPresent()) {
      json.writeNumberField("est_rows", estimate.getAsLong());
    }
    json.writeNumberField("time_ms", millis(operator.nanos()));
    json.writeNumberField("memory_bytes", operator.peakBytes());
    for (var counter : operator.counters().entrySet()) {
      json.writeNumberField(counter.getKey(), counter.getValue());
    }
    for (var label : operator.labels().entrySet()) {
      json.writeFieldName(label.getKey());
      json.writeArray(label.getValue().toArray(String[]::new), 0, label.getValue().size());
    }
    writePartitions(json, operator.shares());
    writeLeaves(json, operator.shares().leaves());
    json.writeArrayFieldStart("inputs");
    for (OperatorProfile input : operator.inputs()) {
      json.writeStartObject();
      writeFields(json, profile, input);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writePartitions(JsonGenerator json, WorkShares shares) throws IOException {
    if (shares.partitions().isEmpty()) {
      return;
    }
    json.writeNumberField(
        "rows_read", shares.partitions().stream().mapToLong(PartitionWork::rowsRead).sum());
    json.writeNumberField("partitions", shares.partitions().size());
    OptionalDouble skew = shares.skew();
    if (skew.isPresent()) {
      json.writeNumberField("skew", BigDecimal.valueOf(Math.round(skew.getAsDouble() * 100), 2));
    }
    json.writeArrayFieldStart("by_partition");
    for (PartitionWork work : shares.largestPartitions(MAX_LISTED_PARTITIONS)) {
      json.writeStartObject();
      json.writeNumberField("partition", work.partition());
      json.writeStringField("leaf", work.leaf());
      json.writeNumberField("rows_read", work.rowsRead());
      json.writeNumberField("rows", work.rows());
      json.writeNumberField("time_ms", millis(work.nanos()));
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void writeLeaves(JsonGenerator json, List<LeafWork> leaves) throws IOException {
    if (leaves.isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("by_leaf");
    for (LeafWork work : leaves) {
      json.writeStartObject();
      json.writeStringField("leaf", work.leaf());
      json.writeNumberField("rows", work.rows());
      json.writeNumberField("time_ms", millis(work.nanos()));
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static BigDecimal millis(long nanos) {
    return BigDecimal.valueOf(nanos / 1000, 3);
  }
}

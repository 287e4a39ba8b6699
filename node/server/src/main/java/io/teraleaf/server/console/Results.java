package io.teraleaf.server.console;

import com.fasterxml.jackson.core.JsonGenerator;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.server.session.ScriptSession;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Sends the results of one statement, with every value as text. */
final class Results implements Exchange {
  private static final int LINE_BYTES = 64 << 10;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final ScriptSession session;
  private final EventStream out;
  private final long maxRows;
  private final long maxBytes;
  private final long startNanos = System.nanoTime();
  private final ByteWriter text = new ByteWriter();
  private boolean mayStopEarly;
  private boolean several;

  /** Whether a result has all its rows, but lacks its last line. */
  private boolean whole;

  private long rowCount;
  private boolean truncated;

  /** The rows are those of each result, and the bytes those of the whole answer. */
  Results(ScriptSession session, EventStream out, long maxRows, long maxBytes) {
    this.session = session;
    this.out = out;
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
  }

  /** Otherwise the rows beyond the limits are made and dropped, for the sake of their effects. */
  void mayStopEarly(boolean may) {
    mayStopEarly = may;
  }

  @Override
  public void allowSeveralResults() {
    several = true;
  }

  @Override
  public long sendRows(List<ResultColumn> columns, BatchStream rows) {
    endOneOfSeveral();
    // Most failures come before the first row; the page then sees only the error.
    Batch batch = rows.next();
    out.add("columns", json -> writeColumns(json, columns));
    long made = 0;
    for (; batch != null; batch = truncated && mayStopEarly ? null : rows.next()) {
      made += batch.size();
      send(columns, batch);
    }
    whole = true;
    return mayStopEarly ? rowCount : made;
  }

  @Override
  public void sendOutputs(List<ResultColumn> columns, BatchStream row) {
    long _ = sendRows(columns, row);
  }

  @Override
  public InputStream open(String fileName) {
    throw new SqlException(
        ErrorCode.LOCAL_FILES_DISABLED,
        "The console cannot read local files. Run LOAD DATA LOCAL from a MySQL client");
  }

  private static void writeColumns(JsonGenerator json, List<ResultColumn> columns)
      throws IOException {
    json.writeArrayFieldStart("columns");
    for (ResultColumn column : columns) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.type().toString());
      json.writeStringField("kind", kindOf(column.type()));
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static String kindOf(SqlType type) {
    if (type.hasBinaryText()) {
      return "binary";
    }
    if (type.isNumeric()) {
      return "number";
    }
    if (type.isTemporal()) {
      return "temporal";
    }
    return type.isJson() ? "json" : "text";
  }

  private void send(List<ResultColumn> columns, Batch batch) {
    long before = rowCount;
    while (!truncated && rowCount - before < batch.size()) {
      truncated = isFull();
      if (!truncated) {
        int from = (int) (rowCount - before);
        out.add("rows", json -> writeRows(json, columns, batch, from));
        out.flush(session.timeouts().write());
      }
    }
  }

  private boolean isFull() {
    return rowCount >= maxRows || out.totalBytes() >= maxBytes;
  }

  /** Writes as many rows as suit one line, and at least one. */
  private void writeRows(JsonGenerator json, List<ResultColumn> columns, Batch batch, int from)
      throws IOException {
    json.writeArrayFieldStart("rows");
    int row = from;
    do {
      json.writeStartArray();
      for (int column = 0; column < columns.size(); column++) {
        writeValue(json, columns.get(column).type(), batch.column(column), row);
      }
      json.writeEndArray();
      rowCount++;
    } while (++row < batch.size() && out.unsentBytes() < LINE_BYTES && !isFull());
    json.writeEndArray();
  }

  private void writeValue(JsonGenerator json, SqlType type, ColumnVector vector, int row)
      throws IOException {
    if (vector.isNull(row)) {
      json.writeNull();
      return;
    }
    text.truncate(0);
    if (vector instanceof BytesVector strings) {
      text.writeRaw(strings.data(), strings.starts()[row], strings.length(row));
    } else {
      ValueText.appendShown(text, type, vector, row);
    }
    int start = type.hasBinaryText() ? appendHex() : 0;
    json.writeUTF8String(text.array(), start, text.size() - start);
  }

  /** Spells the bytes of the text again after them, and tells where. */
  private int appendHex() {
    int length = text.size();
    text.writeByte('0');
    text.writeByte('x');
    for (int i = 0; i < length; i++) {
      byte value = text.array()[i];
      text.writeByte(HEX.toHighHexDigit(value));
      text.writeByte(HEX.toLowHexDigit(value));
    }
    return length;
  }

  /** A procedure's result stands, whatever becomes of the rest of the call. */
  void endOneOfSeveral() {
    if (several && whole) {
      done(Completion.NONE, List.of());
    }
  }

  void complete(Completion completion) {
    done(completion, session.status().warnings() == 0 ? List.of() : session.warnings());
  }

  private void done(Completion completion, List<Warnings.Entry> warnings) {
    out.add(
        "done",
        json -> {
          json.writeNumberField("rowCount", rowCount);
          json.writeBooleanField("truncated", truncated);
          json.writeNumberField("affectedRows", Math.max(0, completion.affectedRows()));
          json.writeStringField("info", completion.info());
          json.writeNumberField(
              "millis", TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - startNanos) / 1000.0);
          writeWarnings(json, warnings);
        });
    whole = false;
    rowCount = 0;
    truncated = false;
  }

  private static void writeWarnings(JsonGenerator json, List<Warnings.Entry> warnings)
      throws IOException {
    json.writeArrayFieldStart("warnings");
    for (Warnings.Entry warning : warnings) {
      json.writeStartObject();
      json.writeStringField(
          "level",
          switch (warning.level()) {
            case NOTE -> "Note";
            case WARNING -> "Warning";
            case ERROR -> "Error";
          });
      json.writeNumberField("code", warning.number());
      json.writeStringField("message", warning.message());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}

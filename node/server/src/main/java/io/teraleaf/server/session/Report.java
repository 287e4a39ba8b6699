package io.teraleaf.server.session;

import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.mysql.handler.Exchange;
import io.teraleaf.server.process.ProcessEntry;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A small result that the session makes up itself. */
record Report(List<ResultColumn> columns, List<List<Value>> rows) {
  private static final int INFO_CHARACTERS = 100;
  private static final int FULL_INFO_CHARACTERS = 65_535;
  private static final SqlType TEXT = SqlType.varchar(1024);
  private static final SqlType DOCUMENT =
      SqlType.string(TypeKind.TEXT, SqlType.MEDIUM_TEXT_BYTES, Collation.DEFAULT);

  static Report lines(String title, List<String> lines) {
    return new Report(
        List.of(ResultColumn.of(title, DOCUMENT)),
        lines.stream().map(line -> List.of(Value.of(line))).toList());
  }

  static Report warnings(Diagnostics diagnostics, Statement.ShowWarnings show) {
    List<Warnings.Entry> entries = show.errorsOnly() ? diagnostics.errors() : diagnostics.entries();
    return new Report(
        List.of(text("Level"), number("Code"), text("Message")),
        entries.stream()
            .skip(show.offset())
            .limit(show.count())
            .map(entry ->
                List.of(
                    Value.of(levelName(entry.level())),
                    Value.of(entry.number()),
                    Value.of(entry.message())))
            .toList());
  }

  static Report processes(List<ProcessEntry> entries, boolean full) {
    return new Report(
        List.of(
            ResultColumn.of("Id", SqlType.BIGINT),
            text("User"),
            text("Host"),
            text("db"),
            text("Command"),
            number("Time"),
            text("State"),
            full ? ResultColumn.of("Info", DOCUMENT) : text("Info")),
        entries.stream()
            .map(entry ->
                List.of(
                    Value.of(entry.id()),
                    Value.of(entry.user()),
                    Value.of(entry.host()),
                    startOf(entry.database(), TableSchema.MAX_NAME_LENGTH),
                    Value.of(entry.command()),
                    Value.of(entry.seconds()),
                    Value.of(entry.state()),
                    startOf(entry.info(), full ? FULL_INFO_CHARACTERS : INFO_CHARACTERS)))
            .toList());
  }

  static Report maintained(String operation, List<TableSchema> tables) {
    return new Report(
        List.of(text("Table"), text("Op"), text("Msg_type"), text("Msg_text")),
        tables.stream()
            .map(table ->
                Stream.of(table.database() + "." + table.name(), operation, "status", "OK")
                    .map(Value::of)
                    .toList())
            .toList());
  }

  void send(Exchange exchange) {
    exchange.sendRows(columns, stream());
  }

  BatchStream stream() {
    BatchBuilder batch =
        new BatchBuilder(columns.stream().map(ResultColumn::type).toList(), rows.size());
    rows.forEach(batch::appendRow);
    return BatchStream.of(List.of(batch.build()));
  }

  private static Value startOf(@Nullable String text, int characters) {
    if (text == null) {
      return Value.NULL;
    }
    int[] kept = text.codePoints().limit(characters).toArray();
    return Value.of(new String(kept, 0, kept.length));
  }

  private static String levelName(Warnings.Level level) {
    return switch (level) {
      case NOTE -> "Note";
      case WARNING -> "Warning";
      case ERROR -> "Error";
    };
  }

  private static ResultColumn text(String name) {
    return ResultColumn.of(name, TEXT);
  }

  private static ResultColumn number(String name) {
    return ResultColumn.of(name, SqlType.INT);
  }
}

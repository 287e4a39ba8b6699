package io.teraleaf.execution.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.statement.LoadFormat;
import io.teraleaf.sql.statement.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Words a load's errors: what is wrong, on which line, and the likely fix. */
final class LoadErrors {
  private static final int MAX_SHOWN_CHARACTERS = 60;
  private static final Pattern NULL_SPELLINGS =
      Pattern.compile("|na|n/a|#n/a|nan|null|none|nil|-|\\?", Pattern.CASE_INSENSITIVE);
  private static final Pattern LINE_ENDING = Pattern.compile("\\r{0,2}\\n|\\r");
  private static final List<String> COMMON_SEPARATORS = List.of(",", "\t", ";", "|");

  private final Statement.LoadData load;
  private final LoadFormat format;
  private final String lineTerminator;

  LoadErrors(Statement.LoadData load) {
    this.load = load;
    format = load.format();
    lineTerminator = new String(format.lineTerminator(), UTF_8);
  }

  /** Such as {@code line 7 of 'a.csv'}; with the row too where rows are not lines. */
  String place(long line, long rowNumber) {
    boolean rowsAreLines = lineTerminator.contains("\n") || lineTerminator.contains("\r");
    return (rowsAreLines ? "" : "row " + rowNumber + ", ")
        + ("line " + line + " of '" + load.fileName() + "'");
  }

  String fieldName(int field) {
    OptionalInt column = load.fields().get(Math.min(field, load.fields().size() - 1)).column();
    return column.isPresent() && field < load.fields().size()
        ? "column '" + load.table().columns().get(column.getAsInt()).name() + "'"
        : "field " + (field + 1);
  }

  /** The error for a value; {@code text} is its field, if it came straight from one. */
  SqlException of(RejectedValue rejected, long line, long rowNumber, Value text) {
    boolean isNull = rejected.code() == ErrorCode.NULL_NOT_ALLOWED;
    String problem =
        isNull
            ? "NULL supplied to NOT NULL column '" + rejected.column() + "'"
            : rejected.getMessage();
    String hint = text instanceof Value.OfBytes bytes ? valueHint(rejected, bytes) : "";
    if (hint.isEmpty() && !isNull && rowNumber == 1 && format.ignoredLines() == 0) {
      hint = "If that line is a header, add IGNORE 1 LINES";
    }
    return error(
        isNull ? ErrorCode.NULL_LOADED_INTO_NOT_NULL : rejected.code(),
        problem + " at " + place(line, rowNumber),
        hint);
  }

  private String valueHint(RejectedValue rejected, Value.OfBytes value) {
    String text = value.text();
    if (!Utf8.isValid(value.value(), 0, value.value().length)) {
      return "The file is not UTF-8; if it is Latin-1, add CHARACTER SET latin1";
    }
    if (text.startsWith("\"") && format.enclosure() == LoadFormat.NONE) {
      return "If fields are quoted, add OPTIONALLY ENCLOSED BY '\"'";
    }
    if (rejected.code() != ErrorCode.DATA_TOO_LONG && NULL_SPELLINGS.matcher(text).matches()) {
      return "If it stands for a missing value, add NULL DEFINED BY '" + text + "'";
    }
    return "";
  }

  SqlException of(MalformedLine malformed) {
    String place = place(malformed.line, malformed.rowNumber);
    String sample = new String(malformed.sample, UTF_8);
    int end = sample.indexOf(lineTerminator);
    String line = end < 0 ? sample : sample.substring(0, end + lineTerminator.length());
    int expected = load.fields().size();
    String field = fieldName(malformed.field);
    return switch (malformed.fault) {
      case TOO_FEW_FIELDS ->
          error(
              ErrorCode.TOO_FEW_FIELDS,
              "Row at %s doesn't contain data for all columns: it has %d of %d fields, and none for %s"
                  .formatted(place, malformed.field, expected, field),
              layoutHint(line, "If missing fields mean NULL, add TRAILING NULLCOLS"));
      case TOO_MANY_FIELDS ->
          error(
              ErrorCode.TOO_MANY_FIELDS,
              "Row at %s contained more data than there were input columns: it goes on after %s, the last of %d"
                  .formatted(place, fieldName(expected - 1), expected),
              layoutHint(line, "To skip a field, give it an @variable in the column list"));
      case UNCLOSED_ENCLOSURE ->
          error(
              ErrorCode.TOO_FEW_FIELDS,
              "The quote that opens " + field + " at " + place + " is never closed",
              quoteHint(line));
      case STRAY_ENCLOSURE ->
          error(
              ErrorCode.TOO_FEW_FIELDS,
              "The quote that opens "
                  + field
                  + " at "
                  + place
                  + " is not closed just before a separator",
              quoteHint(line));
      case TOO_LONG ->
          error(
              ErrorCode.ROW_TOO_LARGE,
              "Row at "
                  + place
                  + " is longer than the limit of "
                  + ChunkReader.MAX_LINE_BYTES
                  + " bytes",
              terminatorHint(line).orElse("Look for a quote that is never closed"));
      case OTHER_TERMINATOR ->
          error(
              ErrorCode.BAD_FIELD_TERMINATORS,
              "The line breaks at "
                  + place
                  + " do not match the line terminator "
                  + quote(lineTerminator),
              terminatorHint(line).orElse("Quote or escape a line break that is data"));
    };
  }

  private String layoutHint(String line, String otherwise) {
    Optional<String> terminator = terminatorHint(line);
    if (terminator.isPresent()) {
      return terminator.get();
    }
    if (!line.contains(new String(format.fieldTerminator(), UTF_8))) {
      Optional<String> separator =
          COMMON_SEPARATORS.stream()
              .filter(line::contains)
              .min(Comparator.comparingInt(candidate -> line.replace(candidate, "").length()));
      if (separator.isPresent()) {
        return "Try FIELDS TERMINATED BY " + quote(separator.get());
      }
    }
    if (line.contains("\"") && format.enclosure() == LoadFormat.NONE) {
      return "If fields are quoted, add OPTIONALLY ENCLOSED BY '\"'";
    }
    return escapeHint(line).orElse(otherwise);
  }

  private Optional<String> terminatorHint(String line) {
    return LINE_ENDING
        .matcher(line)
        .results()
        .findFirst()
        .map(MatchResult::group)
        .filter(ending -> !lineTerminator.endsWith(ending) || !line.endsWith(lineTerminator))
        .filter(ending -> !(ending.equals("\r\n") && lineTerminator.equals("\n")))
        .map(ending -> "Try LINES TERMINATED BY " + quote(ending));
  }

  private String quoteHint(String line) {
    byte[] bytes = line.getBytes(UTF_8);
    return terminatorHint(line)
        .or(() -> escapeHint(line))
        .orElse(
            "A quote inside a field must be doubled; the line starts: "
                + Utf8.excerpt(bytes, 0, bytes.length, MAX_SHOWN_CHARACTERS));
  }

  private Optional<String> escapeHint(String line) {
    return format.escape() == '\\' && line.replace("\\N", "").contains("\\")
        ? Optional.of("If backslashes are plain text, add ESCAPED BY ''")
        : Optional.empty();
  }

  private static String quote(String separator) {
    return "'" + separator.replace("\t", "\\t").replace("\r", "\\r").replace("\n", "\\n") + "'";
  }

  private static SqlException error(ErrorCode code, String problem, String hint) {
    return new SqlException(code, hint.isEmpty() ? problem : problem + ". " + hint);
  }
}

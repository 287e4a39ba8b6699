package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.sql.parser.SqlParser.FieldOptionContext;
import io.teraleaf.sql.parser.SqlParser.LineOptionContext;
import io.teraleaf.sql.parser.SqlParser.LoadCharacterSetContext;
import io.teraleaf.sql.parser.SqlParser.LoadFieldsContext;
import io.teraleaf.sql.parser.SqlParser.LoadIgnoreContext;
import io.teraleaf.sql.parser.SqlParser.LoadLinesContext;
import io.teraleaf.sql.parser.SqlParser.LoadNullTextContext;
import io.teraleaf.sql.parser.SqlParser.LoadOptionContext;
import io.teraleaf.sql.parser.SqlParser.LoadTrailingNullsContext;
import io.teraleaf.sql.statement.LoadFormat;
import io.teraleaf.sql.text.CharacterSets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folds the options of LOAD DATA over MySQL's defaults. */
final class LoadFormatBuilder {
  private LoadFormat.Encoding encoding = LoadFormat.Encoding.UTF8;
  private byte[] fieldTerminator = {'\t'};
  private int enclosure = LoadFormat.NONE;
  private int escape = '\\';
  private byte[] linePrefix = {};
  private byte[] lineTerminator = {'\n'};
  private long ignoredLines;
  private byte @Nullable [] nullText;
  private boolean nullTextMayBeEnclosed;
  private boolean trailingNullColumns;

  private LoadFormatBuilder() {}

  static LoadFormat format(Source source, List<LoadOptionContext> options) {
    LoadFormatBuilder builder = new LoadFormatBuilder();
    if (!source.mode().hasBackslashEscapes()) {
      builder.escape = LoadFormat.NONE;
    }
    options.forEach(option -> builder.apply(source, option));
    return builder.build();
  }

  private void apply(Source source, LoadOptionContext option) {
    switch (option) {
      case LoadCharacterSetContext set ->
          encoding = encoding(Source.name(set.characterSet().characterSetName()));
      case LoadFieldsContext fields -> fields.fieldOption().forEach(this::applyToFields);
      case LoadLinesContext lines -> lines.lineOption().forEach(this::applyToLines);
      case LoadIgnoreContext ignore -> ignoredLines = source.count(ignore.INTEGER().getSymbol());
      case LoadNullTextContext nulls -> {
        nullText = Source.bytes(nulls.text().getStart());
        nullTextMayBeEnclosed = nulls.enclosed != null;
      }
      case LoadTrailingNullsContext _ -> trailingNullColumns = true;
      default -> throw new AssertionError(option.getClass());
    }
  }

  private void applyToFields(FieldOptionContext option) {
    byte[] text = Source.bytes(option.getStop());
    switch (Source.upperCase(option.kind)) {
      case "TERMINATED" -> fieldTerminator = text;
      case "ESCAPED" -> escape = singleByte(text);
      default -> enclosure = singleByte(text);
    }
  }

  private void applyToLines(LineOptionContext option) {
    if (option.starting == null) {
      lineTerminator = Source.bytes(option.getStop());
    } else {
      linePrefix = Source.bytes(option.getStop());
    }
  }

  private static int singleByte(byte[] text) {
    if (text.length > 1) {
      throw new SqlException(
          ErrorCode.BAD_FIELD_TERMINATORS,
          "Field separator argument is not what is expected; ENCLOSED BY and ESCAPED BY take one byte");
    }
    return text.length == 0 ? LoadFormat.NONE : text[0] & 0xFF;
  }

  private static LoadFormat.Encoding encoding(String characterSet) {
    CharacterSet set = CharacterSets.named(characterSet);
    return switch (set) {
      case LATIN1 -> LoadFormat.Encoding.LATIN1;
      case ASCII, UTF8MB3, UTF8MB4 -> LoadFormat.Encoding.UTF8;
      case BINARY -> LoadFormat.Encoding.BINARY;
      default -> throw SqlException.notSupported("LOAD DATA in character set " + set.sqlName());
    };
  }

  private LoadFormat build() {
    if (fieldTerminator.length == 0 || lineTerminator.length == 0) {
      throw SqlException.notSupported("LOAD DATA with an empty terminator");
    }
    return new LoadFormat(
        encoding,
        fieldTerminator,
        enclosure,
        escape,
        linePrefix,
        lineTerminator,
        ignoredLines,
        nullText,
        nullTextMayBeEnclosed,
        trailingNullColumns);
  }
}

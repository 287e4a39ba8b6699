package io.teraleaf.e2e.console;

import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a positive number of rows such as {@code 5000}, {@code 200k} or {@code 100m}. */
public final class RowCount implements ITypeConverter<Long> {
  @Override
  public Long convert(String text) {
    String digits = text.toLowerCase(Locale.ROOT).replace("k", "000").replace("m", "000000");
    if (!text.matches("[1-9]\\d*[kKmM]?") || digits.length() > 12) {
      throw new TypeConversionException("'" + text + "' is not a row count like 5000, 200k or 20m");
    }
    return Long.valueOf(digits);
  }
}

package io.teraleaf.client.display;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An object for each row and on a line of its own, in an array or bare. */
final class JsonPrinter implements Printer {
  private static final Pattern ZERO_FILL = Pattern.compile("^0+(?=\\d)");

  private final List<Heading> headings;
  private final Writer out;
  private final boolean asArray;
  private final List<String> keys = new ArrayList<>();
  private boolean hasRows;

  JsonPrinter(List<Heading> headings, Writer out, boolean asArray) {
    this.headings = headings;
    this.out = out;
    this.asArray = asArray;
    // Readers keep only one value of a key that comes twice.
    Set<String> labels = headings.stream().map(Heading::label).collect(Collectors.toSet());
    Set<String> taken = new HashSet<>();
    for (Heading heading : headings) {
      String key = heading.label();
      for (int number = 2; taken.contains(key) || (number > 2 && labels.contains(key)); number++) {
        key = heading.label() + "_" + number;
      }
      taken.add(key);
      keys.add(string(key) + ":");
    }
  }

  @Override
  public void row(@Nullable String[] values) throws IOException {
    if (asArray) {
      out.write(hasRows ? ",\n" : "[\n");
    }
    hasRows = true;
    for (int i = 0; i < values.length; i++) {
      out.append(i == 0 ? '{' : ',').append(keys.get(i)).append(value(headings.get(i), values[i]));
    }
    out.write(asArray ? "}" : "}\n");
  }

  @Override
  public void finish() throws IOException {
    if (asArray) {
      out.write(hasRows ? "\n]\n" : "[]\n");
    }
  }

  private static String value(Heading heading, @Nullable String value) {
    if (value == null) {
      return "null";
    }
    return switch (heading.kind()) {
      case NUMBER, BITS ->
          value.startsWith("0") ? ZERO_FILL.matcher(value).replaceFirst("") : value;
      case JSON -> Harmless.json(value);
      case BYTES -> string(Words.BYTES_PREFIX + value);
      case TEXT, TIME, DATE_AND_TIME -> string(value);
    };
  }

  private static String string(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return Harmless.json(quoted.append('"').toString());
  }
}

package io.teraleaf.execution.function.call;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.BytesVector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the strings of an argument spell, such as a time zone or a pattern. One is read again only
 * if it differs from the one before, which a constant never does.
 */
public final class Readings<T> {
  private final BytesVector texts;
  private final Function<String, T> reader;
  private int knownRow;
  private @Nullable T known;

  public Readings(BytesVector texts, Function<String, T> reader) {
    this.texts = texts;
    this.reader = reader;
  }

  public T at(int row) {
    T reading = known;
    if (reading == null || !repeats(row)) {
      reading = reader.apply(texts.text(row));
      known = reading;
      knownRow = row;
    }
    return reading;
  }

  private boolean repeats(int row) {
    return (texts.starts()[row] == texts.starts()[knownRow]
            && texts.ends()[row] == texts.ends()[knownRow])
        || texts.compare(row, texts, knownRow, Collation.BINARY) == 0;
  }
}

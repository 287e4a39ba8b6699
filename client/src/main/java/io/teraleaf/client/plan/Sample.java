package io.teraleaf.client.plan;

import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.value.Words;
import org.jspecify.annotations.Nullable;

/** A value to show in a message. */
record Sample(long line, String text) {
  /** Keeps the first. */
  static Sample first(@Nullable Sample known, long line, String text) {
    return known != null ? known : new Sample(line, text);
  }

  String in(DataFile file) {
    return Words.shown(text) + " at " + file.place(line);
  }
}

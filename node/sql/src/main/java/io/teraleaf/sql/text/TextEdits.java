package io.teraleaf.sql.text;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Replacements for ranges of a text, which do not overlap. */
public final class TextEdits {
  private record Edit(int end, String replacement) {}

  private final SortedMap<Integer, Edit> byStart = new TreeMap<>();

  /** Takes the place of an earlier replacement with the same start. */
  public void replace(int start, int end, String replacement) {
    byStart.put(start, new Edit(end, replacement));
  }

  public String applyTo(String text) {
    StringBuilder edited = new StringBuilder();
    int copied = 0;
    for (Map.Entry<Integer, Edit> edit : byStart.entrySet()) {
      edited.append(text, copied, edit.getKey()).append(edit.getValue().replacement);
      copied = edit.getValue().end;
    }
    return edited.append(text, copied, text.length()).toString();
  }
}

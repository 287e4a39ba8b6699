package io.teraleaf.client.shell;

import io.teraleaf.client.connection.SqlText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;

/** The name that is being typed at the cursor, and what stands before it. */
final class TypedWord implements CompletingParsedLine {
  static final String NAME = "(?:[\\p{L}\\p{N}_$]++|`[^`]*+`)";
  private static final Pattern PLAIN = Pattern.compile("(?!\\d)[\\p{L}\\p{N}_$]*\\(?");
  private static final Pattern TOKEN = Pattern.compile(NAME + "|`[^`]*+$|\\S");

  private final String line;
  private final int cursor;
  private final List<String> before = new ArrayList<>();
  private final Deque<String> qualifiers = new ArrayDeque<>();
  private final Set<String> reservedNames = new HashSet<>();
  private String raw = "";

  TypedWord(String line, int cursor) {
    this.line = line;
    this.cursor = cursor;
    Matcher tokens = TOKEN.matcher(line).region(0, cursor);
    while (tokens.find()) {
      if (tokens.end() == cursor && tokens.group().matches("(?s)[`\\p{L}\\p{N}_$].*")) {
        raw = tokens.group();
      } else {
        before.add(tokens.group());
      }
    }
    while (before.size() >= 2 && before.getLast().equals(".")) {
      before.removeLast();
      qualifiers.addFirst(unquoted(before.removeLast()));
    }
  }

  static String unquoted(String name) {
    return name.replace("`", "");
  }

  /** As {@code shop} and {@code item} in {@code shop.item.na}. */
  List<String> qualifiers() {
    return List.copyOf(qualifiers);
  }

  /** The token before the name and its qualifiers, in upper case. */
  String previous() {
    return before.isEmpty() ? "" : before.getLast().toUpperCase(Locale.ROOT);
  }

  boolean isQuoted() {
    return raw.startsWith("`");
  }

  /** Has {@link #escape} quote a name that would read as a keyword. */
  void markReserved(String name) {
    reservedNames.add(name);
  }

  @Override
  public CharSequence escape(CharSequence candidate, boolean complete) {
    String name = candidate.toString();
    if (!isQuoted()
        && PLAIN.matcher(name).matches()
        && !(complete && reservedNames.contains(name))) {
      return name;
    }
    String quoted = SqlText.name(name);
    return complete ? quoted : quoted.substring(0, quoted.length() - 1);
  }

  @Override
  public int rawWordCursor() {
    return raw.length();
  }

  @Override
  public int rawWordLength() {
    return raw.length();
  }

  @Override
  public String word() {
    return unquoted(raw);
  }

  @Override
  public int wordCursor() {
    return word().length();
  }

  @Override
  public int wordIndex() {
    return 0;
  }

  @Override
  public List<String> words() {
    return List.of(word());
  }

  @Override
  public String line() {
    return line;
  }

  @Override
  public int cursor() {
    return cursor;
  }
}

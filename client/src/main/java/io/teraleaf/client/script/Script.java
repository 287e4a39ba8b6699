package io.teraleaf.client.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the steps of a stream one at a time, so that a dump of any size passes through. A statement
 * ends at a delimiter outside strings, names and comments. A command takes the rest of its line.
 */
public final class Script {
  public static final String USUAL_DELIMITER = ";";
  static final int MAX_STATEMENT_BYTES = 256 << 20;
  private static final int MAX_COMMAND_BYTES = 4096;
  private static final Set<String> COMMAND_WORDS =
      Set.of("delimiter", "exit", "help", "quit", "source");
  private static final byte[] UTF_8_MARK = HexFormat.of().parseHex("efbbbf");
  private static final List<byte[]> OTHER_STARTS =
      Stream.of("fffe", "feff", "1f8b").map(HexFormat.of()::parseHex).toList();

  private final Lookahead input;

  private final BooleanSupplier backslashEscapes;
  private byte[] delimiter;
  private byte[] text = new byte[256];
  private int length;
  private long firstLine;
  private boolean started;

  /** {@code backslashEscapes} tells whether strings have them in the session's present mode. */
  public Script(InputStream input, String delimiter, BooleanSupplier backslashEscapes) {
    this.backslashEscapes = backslashEscapes;
    this.input = new Lookahead(input);
    this.delimiter = delimiter.getBytes(UTF_8);
  }

  /** The one in force after the steps so far. */
  public String delimiter() {
    return new String(delimiter, UTF_8);
  }

  /** Null at the end. */
  public @Nullable Step next() throws IOException {
    if (!started) {
      started = true;
      checkStart();
    }
    while (true) {
      length = 0;
      firstLine = input.line();
      int next = input.peek(0);
      if (next == Lookahead.END) {
        return null;
      }
      if (isSpace(next)) {
        input.take();
      } else if (!input.startsWith(delimiter) && isCommentNext()) {
        if (!copyComment()) {
          return statement(Step.Ending.END_OF_INPUT);
        }
      } else {
        Step step = isCommandNext() ? readCommand() : readStatement();
        if (step != null) {
          return step;
        }
      }
    }
  }

  private void checkStart() throws IOException {
    if (input.startsWith(UTF_8_MARK)) {
      input.skip(UTF_8_MARK.length);
    }
    for (byte[] start : OTHER_STARTS) {
      if (input.startsWith(start)) {
        throw new IOException("it is UTF-16 or gzipped. Pass it through iconv or gunzip");
      }
    }
  }

  private boolean isCommandNext() throws IOException {
    if (input.peek(0) == '\\') {
      return !isSignal(input.peek(1));
    }
    String word = nextWord();
    return COMMAND_WORDS.contains(word)
        // The mysql client takes USE without a delimiter, and old scripts rely on that.
        || (word.equals("use") && restOfLine().matches("(?i)use\\s+(\\w+|`[^`]+`)\\s*"));
  }

  private String nextWord() throws IOException {
    byte[] word = input.peekWhile(next -> !isSpace(next) && next != ';', "delimiter".length() + 1);
    return new String(word, UTF_8).toLowerCase(Locale.ROOT);
  }

  private String restOfLine() throws IOException {
    return new String(input.peekWhile(next -> next != '\n', MAX_COMMAND_BYTES), UTF_8);
  }

  /** Null for a DELIMITER that has been obeyed. */
  private @Nullable Step readCommand() throws IOException {
    byte[] line = input.peekWhile(next -> next != '\n', MAX_COMMAND_BYTES + 1);
    if (line.length > MAX_COMMAND_BYTES) {
      throw tooLong("command", MAX_COMMAND_BYTES);
    }
    input.skip(line.length);
    String whole = new String(line, UTF_8).strip();
    String name = whole.split("[\\s;]", 2)[0];
    String argument = whole.substring(name.length()).strip();
    name = name.toLowerCase(Locale.ROOT);
    if (name.equals("use")) {
      return new Step.Sql(firstLine, whole.getBytes(UTF_8), Step.Ending.DELIMITER);
    }
    if (!name.equals("delimiter")) {
      return new Step.Command(firstLine, name, argument.replaceFirst("\\s*;$", ""));
    }
    String chosen = argument.split("\\s", 2)[0].replaceFirst("^(['\"`])(.+)\\1$", "$2");
    if (chosen.isEmpty() || chosen.contains("\\")) {
      return new Step.Command(firstLine, name, argument);
    }
    delimiter = chosen.getBytes(UTF_8);
    return null;
  }

  /** Null if it is empty, or was given up with {@code \c}. */
  private @Nullable Step readStatement() throws IOException {

    for (int next = input.peek(0); next != Lookahead.END; next = input.peek(0)) {
      if (input.startsWith(delimiter)) {
        input.skip(delimiter.length);
        return statement(Step.Ending.DELIMITER);
      }
      if (next == '\\' && isSignal(input.peek(1))) {
        input.take();
        return switch (input.take()) {
          case 'G' -> statement(Step.Ending.VERTICAL);
          case 'g' -> statement(Step.Ending.DELIMITER);
          default -> null;
        };
      }
      if (next == '\'' || next == '"' || next == '`') {
        copyQuoted();
      } else if (isCommentNext()) {
        copyComment();
      } else {
        copy();
      }
    }
    return statement(Step.Ending.END_OF_INPUT);
  }

  private @Nullable Step statement(Step.Ending ending) {
    return length == 0 ? null : new Step.Sql(firstLine, Arrays.copyOf(text, length), ending);
  }

  /** A doubled quote needs no care: it reads as two strings that touch. */
  private void copyQuoted() throws IOException {
    int quote = copy();
    for (int next = copy(); next != quote && next != Lookahead.END; next = copy()) {
      if (next == '\\' && quote != '`' && backslashEscapes.getAsBoolean()) {
        copy();
      }
    }
  }

  /** A comment that starts with an exclamation mark is code. */
  private boolean isCommentNext() throws IOException {
    return switch (input.peek(0)) {
      case '#' -> true;
      case '-' -> input.peek(1) == '-' && input.peek(2) <= ' ';
      case '/' -> input.peek(1) == '*' && input.peek(2) != '!';
      default -> false;
    };
  }

  /** False if the input ends where the comment may not. */
  private boolean copyComment() throws IOException {
    if (copy() != '/') {
      while (input.peek(0) != '\n' && input.peek(0) != Lookahead.END) {
        copy();
      }
      return true;
    }
    copy();
    for (int next = copy(); next != Lookahead.END; next = copy()) {
      if (next == '*' && input.peek(0) == '/') {
        copy();
        return true;
      }
    }
    return false;
  }

  private int copy() throws IOException {
    int next = input.take();
    if (next != Lookahead.END) {
      if (length == text.length) {
        if (length == MAX_STATEMENT_BYTES) {
          throw tooLong("statement", MAX_STATEMENT_BYTES);
        }
        text = Arrays.copyOf(text, 2 * length);
      }
      text[length++] = (byte) next;
    }
    return next;
  }

  private IOException tooLong(String what, int limit) {
    return new IOException(
        "the %s at line %d is longer than %d bytes".formatted(what, firstLine, limit));
  }

  private static boolean isSignal(int afterBackslash) {
    return afterBackslash == 'G' || afterBackslash == 'g' || afterBackslash == 'c';
  }

  private static boolean isSpace(int next) {
    return next == ' ' || (next >= '\t' && next <= '\r');
  }
}

package io.teraleaf.execution.function.regexp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.TextBuilder;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Matches the rows of one batch: the first argument against the second. */
final class Matching {
  /** The matcher recurses for each repetition of a group. */
  private static final long LARGE_STACK_BYTES = 64L << 20;

  private final Arguments in;
  private final int optionsArgument;
  private final boolean binary;
  private final Subject subject;
  private @Nullable Matcher matcher;
  private int compiledRow;
  private int resumeAt;

  Matching(Arguments in, int optionsArgument) {
    this.in = in;
    this.optionsArgument = optionsArgument;
    binary = in.type(0).collation() == Collation.BINARY;
    subject = new Subject(in.workspace().context());
  }

  /** Each byte of a binary string is one character. */
  String decode(int argument, int row) {
    BytesVector strings = in.strings(argument);
    return new String(
        strings.data(), strings.starts()[row], strings.length(row), binary ? ISO_8859_1 : UTF_8);
  }

  void append(TextBuilder out, String text, int from, int to) {
    byte[] bytes = text.substring(from, to).getBytes(binary ? ISO_8859_1 : UTF_8);
    out.append(bytes, 0, bytes.length);
  }

  String text() {
    return subject.toString();
  }

  /** Begins a row at a position, counted in characters from one. */
  Matcher start(int row, long position) {
    String text = decode(0, row);
    if (position < 1 || (position > 1 && position - 1 > text.codePointCount(0, text.length()))) {
      throw new SqlException(
          ErrorCode.REGEXP_INDEX_OUT_OF_BOUNDS,
          "Index out of bounds in regular expression search.");
    }
    subject.reset(text);
    Matcher current = matcher;
    if (current == null || !repeats(1, row) || !repeats(optionsArgument, row)) {
      current =
          RegexpSyntax.compile(decode(1, row), flags(row))
              .matcher(subject)
              .useTransparentBounds(true);
      matcher = current;
      compiledRow = row;
    }
    resumeAt = text.offsetByCodePoints(0, (int) position - 1);
    return current;
  }

  /** Moves on by this many matches, and by one at the least. */
  boolean advance(Matcher current, long matches) {
    for (long left = Math.max(1, matches); left > 0; left--) {
      if (resumeAt > text().length() || !find(current)) {
        return false;
      }
      resumeAt = current.end();
      if (current.start() == resumeAt) {
        resumeAt +=
            resumeAt < text().length() ? Character.charCount(text().codePointAt(resumeAt)) : 1;
      }
    }
    return true;
  }

  private boolean find(Matcher current) {
    try {
      return current.find(resumeAt);
    } catch (StackOverflowError _) {
      return findOnLargeStack(current);
    }
  }

  private boolean findOnLargeStack(Matcher current) {
    Executor thread =
        task ->
            Thread.ofPlatform().name("regexp").daemon().stackSize(LARGE_STACK_BYTES).start(task);
    MemoryBudget memory = in.workspace().context().memory();
    memory.reserve(LARGE_STACK_BYTES);
    try {
      return CompletableFuture.supplyAsync(() -> current.find(resumeAt), thread).join();
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof StackOverflowError) {
        throw new SqlException(
            ErrorCode.REGEXP_STACK_OVERFLOW,
            "Overflow in the regular expression backtrack stack of "
                + LARGE_STACK_BYTES
                + " bytes.");
      }
      throw failure.getCause() instanceof SqlException known ? known : failure;
    } finally {
      memory.release(LARGE_STACK_BYTES);
    }
  }

  private boolean repeats(int argument, int row) {
    return argument >= in.count()
        || in.strings(argument).compare(row, in.strings(argument), compiledRow, Collation.BINARY)
            == 0;
  }

  private int flags(int row) {
    int flags =
        (binary ? 0 : Pattern.UNICODE_CHARACTER_CLASS)
            | (in.type(0).collation().isExact() ? 0 : Pattern.CASE_INSENSITIVE);
    String options = optionsArgument < in.count() ? in.strings(optionsArgument).text(row) : "";
    for (int at = 0; at < options.length(); at++) {
      flags =
          switch (options.charAt(at)) {
            case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
            case 'i' -> flags | Pattern.CASE_INSENSITIVE;
            case 'm' -> flags | Pattern.MULTILINE;
            case 'n' -> flags | Pattern.DOTALL;
            case 'u' -> flags | Pattern.UNIX_LINES;
            default ->
                throw new SqlException(
                    ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to " + in.call().function());
          };
    }
    return flags;
  }
}

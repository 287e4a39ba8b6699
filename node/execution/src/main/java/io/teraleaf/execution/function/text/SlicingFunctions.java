package io.teraleaf.execution.function.text;

import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Rows;

/** The functions that give a part of a string. They copy no bytes. */
public final class SlicingFunctions {
  private SlicingFunctions() {}

  public static void declare(FunctionTable table) {
    slice(
            table
                .define("substring", "substr", "mid")
                .about(
                    "s, position[, length]",
                    "A part; a negative position counts from the end. Also `SUBSTRING(s FROM position FOR length)`")
                .takes(STRING, INTEGER)
                .optional(INTEGER))
        .as(SlicingFunctions::substring);
    slice(table.define("left").about("s, n", "The first `n` characters").takes(STRING, INTEGER))
        .as(SlicingFunctions::left);
    slice(table.define("right").about("s, n", "The last `n` characters").takes(STRING, INTEGER))
        .as(SlicingFunctions::right);
    slice(
            table
                .define("substring_index")
                .about(
                    "s, delimiter, n",
                    "What precedes the `n`th delimiter; for a negative `n`, what follows it, counted from the end")
                .takes(STRING, STRING, INTEGER))
        .as(SlicingFunctions::substringIndex);
    trim(
        table
            .define("trim")
            .about(
                "[[LEADING or TRAILING or BOTH] [remove] FROM] s",
                "`s` without spaces, or without `remove`, at its ends")
            .takes(STRING)
            .optional(STRING),
        true,
        true);
    trim(table.define("$trim_leading").takes(STRING).optional(STRING), true, false);
    trim(table.define("$trim_trailing").takes(STRING).optional(STRING), false, true);
    trim(table.define("ltrim").about("s", "Without leading spaces").takes(STRING), true, false);
    trim(table.define("rtrim").about("s", "Without final spaces").takes(STRING), false, true);
  }

  private static Definition slice(Definition definition) {
    return definition.aligns(Characters::likeTheFirst).returns(Characters::asLongAsFirst);
  }

  private static BytesVector substring(Arguments in) {
    Characters characters = Characters.of(in.type(0));
    BytesVector text = in.strings(0);
    return in.mapToRanges(
        text,
        row -> {
          long position = in.longAt(1, row);
          long skipped = position < 0 ? characters.count(text, row) + position : position - 1;
          if (skipped < 0) {
            return Rows.range(0, 0);
          }
          int start = characters.skip(text, row, skipped);
          int end = text.ends()[row];
          return Rows.range(
              start,
              in.count() == 2 ? end : characters.skip(text.data(), start, end, in.longAt(2, row)));
        });
  }

  private static BytesVector left(Arguments in) {
    Characters characters = Characters.of(in.type(0));
    BytesVector text = in.strings(0);
    return in.mapToRanges(
        text, row -> Rows.range(text.starts()[row], characters.skip(text, row, in.longAt(1, row))));
  }

  private static BytesVector right(Arguments in) {
    Characters characters = Characters.of(in.type(0));
    BytesVector text = in.strings(0);
    return in.mapToRanges(
        text,
        row ->
            Rows.range(
                characters.skip(
                    text, row, characters.count(text, row) - Math.max(0, in.longAt(1, row))),
                text.ends()[row]));
  }

  private static BytesVector substringIndex(Arguments in) {
    BytesVector text = in.strings(0);
    BytesVector delimiters = in.strings(1);
    return in.mapToRanges(
        text,
        row -> {
          long count = in.longAt(2, row);
          int width = delimiters.length(row);
          int start = text.starts()[row];
          int end = text.ends()[row];
          if (count == 0 || width == 0) {
            return Rows.range(0, 0);
          }
          long wanted = count > 0 ? count : occurrences(text, delimiters, row) + count + 1;
          int found = start - width;
          for (long seen = 0; seen < wanted; seen++) {
            found = Characters.findBytes(text.data(), found + width, end, delimiters, row);
            if (found == Characters.NOT_FOUND) {
              return Rows.range(start, end);
            }
          }
          return count > 0 ? Rows.range(start, found) : Rows.range(found + width, end);
        });
  }

  private static int occurrences(BytesVector text, BytesVector needles, int row) {
    int count = 0;
    int at = text.starts()[row];
    while ((at = Characters.findBytes(text.data(), at, text.ends()[row], needles, row))
        != Characters.NOT_FOUND) {
      at += needles.length(row);
      count++;
    }
    return count;
  }

  private static void trim(Definition definition, boolean leading, boolean trailing) {
    slice(definition).as(in -> trim(in, leading, trailing));
  }

  private static BytesVector trim(Arguments in, boolean leading, boolean trailing) {
    BytesVector text = in.strings(0);
    BytesVector removed =
        in.count() > 1
            ? in.strings(1)
            : (BytesVector) ColumnVector.repeat(Layout.BYTES, Value.of(" "), in.size());
    return in.mapToRanges(
        text,
        row -> {
          int width = removed.length(row);
          int start = text.starts()[row];
          int end = text.ends()[row];
          while (leading
              && width > 0
              && end - start >= width
              && Characters.hasBytesAt(text.data(), start, removed, row)) {
            start += width;
          }
          while (trailing
              && width > 0
              && end - start >= width
              && Characters.hasBytesAt(text.data(), end - width, removed, row)) {
            end -= width;
          }
          return Rows.range(start, end);
        });
  }
}

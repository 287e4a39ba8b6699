package io.teraleaf.execution.function.text;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.BITS;
import static io.teraleaf.execution.function.call.Accepts.DOUBLE;
import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.STRING;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.sql.expression.Collations;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.text.CharacterSets;
import java.util.List;
import java.util.Locale;

/** The functions that splice strings, or spell a value in another way. */
public final class SpellingFunctions {
  /** The digit of each letter from A to Z. */
  private static final String SOUNDEX_DIGITS = "01230120022455012623010202";

  private static final int MIN_SOUNDEX_LENGTH = 4;
  private static final List<String> SIZE_UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private SpellingFunctions() {}

  public static void declare(FunctionTable table) {
    table
        .define("insert")
        .about("s, position, length, new", "`s` with `new` in the place of a part")
        .takes(STRING, INTEGER, INTEGER, STRING)
        .aligns(Characters::likeTheFirst)
        .returns(arguments ->
            grown(
                arguments, 1, CommonTypes.textLength(arguments.getLast().type(), Collation.BINARY)))
        .as(SpellingFunctions::insert);
    table
        .define("make_set")
        .about("bits, a, ...", "The strings whose bits are set, between commas; NULLs are skipped")
        .takes(BITS, STRING)
        .andMore()
        .seesNulls()
        .aligns(Characters::joinable)
        .returns(arguments -> joined(arguments, 1))
        .as(SpellingFunctions::makeSet);
    table
        .define("export_set")
        .about(
            "bits, on, off[, separator[, count]]", "`on` or `off` for each bit, the lowest first")
        .takes(BITS, STRING, STRING)
        .optional(STRING, INTEGER)
        .aligns(Characters::joinable)
        .returns(arguments -> joined(arguments, Long.SIZE))
        .as(SpellingFunctions::exportSet);
    table
        .define("quote")
        .about("s", "A literal that spells `s`; the word `NULL` for NULL")
        .takes(STRING)
        .seesNulls()
        .returns(arguments -> grown(arguments, 2, "NULL".length()))
        .as(SpellingFunctions::quote);
    table
        .define("soundex")
        .about("s", "The first letter, and digits for how the rest sounds in English")
        .takes(STRING)
        .returns(arguments -> grown(arguments, 1, MIN_SOUNDEX_LENGTH))
        .as(SpellingFunctions::soundex);
    table
        .define("format_bytes")
        .about("n", "A size such as `1.50 MiB`")
        .takes(DOUBLE)
        .returns(SqlType.varchar(16))
        .as(in -> in.mapToStrings((row, out) -> out.appendAscii(size(in.doubles(0)[row]))));
    table
        .define("charset")
        .about("x", "The name of a value's character set")
        .takes(ANY)
        .rewrites(arguments -> Literals.of(CharacterSets.characterSetOf(collationOf(arguments))));
    table
        .define("collation")
        .about("x", "The name of a value's collation")
        .takes(ANY)
        .rewrites(arguments -> Literals.of(collationOf(arguments)));
  }

  private static String collationOf(List<Expression> arguments) {
    return arguments.getFirst().type().collation().sqlName();
  }

  private static SqlType grown(List<Expression> arguments, int times, long more) {
    SqlType type = arguments.getFirst().type();
    return CommonTypes.string(type.length() * times + more, type.collation());
  }

  private static SqlType joined(List<Expression> arguments, int times) {
    Collation collation = Collations.common(arguments);
    long length =
        arguments.stream()
            .skip(1)
            .mapToLong(argument -> CommonTypes.textLength(argument.type(), collation) + 1)
            .sum();
    return CommonTypes.string(length * times, collation);
  }

  private static BytesVector insert(Arguments in) {
    Characters characters = Characters.of(in.type(0));
    BytesVector text = in.strings(0);
    return in.mapToStrings((row, out) -> {
      long position = in.longAt(1, row);
      int end = text.ends()[row];
      if (position < 1 || position > characters.count(text, row)) {
        out.append(text, row);
        return;
      }
      int cut = characters.skip(text, row, position - 1);
      long length = in.longAt(2, row);
      out.append(text.data(), text.starts()[row], cut);
      out.append(in.strings(3), row);
      out.append(
          text.data(), length < 0 ? end : characters.skip(text.data(), cut, end, length), end);
    });
  }

  private static BytesVector makeSet(Arguments in) {
    return in.mapToStrings((row, out) -> {
      if (in.vector(0).isNull(row)) {
        in.nullAt(row);
        return;
      }
      boolean first = true;
      for (int i = 1; i < in.count() && i <= Long.SIZE; i++) {
        if ((in.bits(0)[row] >>> (i - 1) & 1) != 0 && !in.vector(i).isNull(row)) {
          out.appendAscii(first ? "" : ",");
          out.append(in.strings(i), row);
          first = false;
        }
      }
    });
  }

  private static BytesVector exportSet(Arguments in) {
    return in.mapToStrings((row, out) -> {
      long count = in.longAt(4, row, Long.SIZE);
      for (int bit = 0; bit < Long.SIZE && (count < 0 || bit < count); bit++) {
        if (bit > 0 && in.count() > 3) {
          out.append(in.strings(3), row);
        } else if (bit > 0) {
          out.append(',');
        }
        out.append(in.strings((in.bits(0)[row] >>> bit & 1) != 0 ? 1 : 2), row);
      }
    });
  }

  private static BytesVector quote(Arguments in) {
    BytesVector text = in.strings(0);
    return in.mapToStrings((row, out) -> {
      if (text.isNull(row)) {
        out.appendAscii("NULL");
        return;
      }
      out.append('\'');
      for (int at = text.starts()[row]; at < text.ends()[row]; at++) {
        byte next = text.data()[at];
        switch (next) {
          case 0 -> out.appendAscii("\\0");
          case 0x1A -> out.appendAscii("\\Z");
          case '\'' -> out.appendAscii("\\'");
          case '\\' -> out.appendAscii("\\\\");
          default -> out.append(next);
        }
      }
      out.append('\'');
    });
  }

  /** As in MySQL, a digit is not repeated even after a vowel, and the result is not cut to four. */
  private static BytesVector soundex(Arguments in) {
    return in.mapToStrings((row, out) -> {
      int length = 0;
      char last = '0';
      for (int letter :
          in.strings(0).text(row).codePoints().filter(SpellingFunctions::isLetter).toArray()) {
        int capital = letter < 0x80 ? Character.toUpperCase(letter) : letter;
        char digit = capital <= 'Z' ? SOUNDEX_DIGITS.charAt(capital - 'A') : '0';
        if (length == 0 || (digit != '0' && digit != last)) {
          out.appendCodePoint(length++ == 0 ? capital : digit);
          last = digit;
        }
      }
      for (; length > 0 && length < MIN_SOUNDEX_LENGTH; length++) {
        out.append('0');
      }
    });
  }

  private static boolean isLetter(int character) {
    return character >= 0xC0 || (character < 0x80 && Character.isLetter(character));
  }

  private static String size(double bytes) {
    int unit = Math.min(Math.getExponent(bytes) / 10, SIZE_UNITS.size());
    if (unit <= 0) {
      return String.format(Locale.ROOT, "%4d bytes", (int) bytes);
    }
    double amount = Math.scalb(bytes, -10 * unit);
    return String.format(
        Locale.ROOT,
        Math.abs(amount) >= 100_000 ? "%4.2e %s" : "%4.2f %s",
        amount,
        SIZE_UNITS.get(unit - 1));
  }
}

package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.json.Json;
import io.teraleaf.core.json.JsonContainer;
import io.teraleaf.core.json.JsonStrings;
import io.teraleaf.core.type.SqlType;
import java.math.BigInteger;
import java.util.List;

/**
 * Checks JSON text and writes it in the normal form of {@link Json}, from bytes to bytes, with the
 * reasons and positions that MySQL gives for its faults.
 */
public final class JsonParsing {
  /** Text that is no JSON. The message is the reason and its place, as MySQL's errors hold them. */
  public static final class Malformed extends Exception {
    Malformed(String reason, int position) {
      super("\"" + reason + "\" at position " + position, null, false, false);
    }
  }

  private static final List<Json> WORDS = List.of(Json.NULL, Json.of("true"), Json.of("false"));

  /** The characters of the least long, and of the greatest unsigned one. */
  private static final int MAX_INTEGER_LENGTH = 20;

  private final byte[] text;
  private final int from;
  private final int to;
  private final ByteWriter out;
  private final ByteWriter key = new ByteWriter(32);
  private int at;

  private JsonParsing(byte[] text, int from, int to, ByteWriter out) {
    this.text = text;
    this.from = from;
    this.to = to;
    this.out = out;
    at = from;
  }

  /** Appends the normal form. After a failure, a part of it may have been appended. */
  public static void normalize(byte[] text, int from, int to, ByteWriter out) throws Malformed {
    int valid = Utf8.validUntil(text, from, to);
    if (valid < to) {
      throw new Malformed("Invalid encoding in string.", valid - from);
    }
    new JsonParsing(text, from, to, out).document();
  }

  private void document() throws Malformed {
    if (!hasMore()) {
      throw malformed("The document is empty.");
    }
    value(0);
    if (hasMore()) {
      throw malformed("The document root must not be followed by other values.");
    }
  }

  private void value(int depth) throws Malformed {
    int first = hasMore() ? text[at] : 0;
    if ((first == '[' || first == '{') && depth == Json.MAX_DEPTH) {
      throw Json.tooDeep();
    }
    switch (first) {
      case '[' -> array(depth);
      case '{' -> object(depth);
      case '"' -> string(out);
      case 'n', 't', 'f' -> word(WORDS.get("ntf".indexOf(first)));
      default -> number();
    }
  }

  private void array(int depth) throws Malformed {
    at++;
    JsonContainer array = JsonContainer.array(out);
    if (!take(']')) {
      do {
        array.next();
        value(depth + 1);
      } while (take(','));
      require(']', "Missing a comma or ']' after an array element.");
    }
    array.finish();
  }

  private void object(int depth) throws Malformed {
    at++;
    JsonContainer object = JsonContainer.object(out);
    if (!take('}')) {
      do {
        if (!hasMore() || text[at] != '"') {
          throw malformed("Missing a name for object member.");
        }
        key.truncate(0);
        string(key);
        object.next(Json.of(key));
        require(':', "Missing a colon after a name of object member.");
        value(depth + 1);
      } while (take(','));
      require('}', "Missing a comma or '}' after an object member.");
    }
    object.finish();
  }

  private void string(ByteWriter target) throws Malformed {
    int end = JsonStrings.normalize(target, text, at, to);
    at = end < 0 ? ~end : end;
    if (end >= 0) {
      return;
    }
    if (at == to) {
      throw malformed("Missing a closing quotation mark in string.");
    }
    throw malformed(
        text[at] == '\\' ? "Invalid escape character in string." : "Invalid encoding in string.");
  }

  private void word(Json word) throws Malformed {
    for (int i = word.from(); i < word.to(); i++, at++) {
      if (at == to || text[at] != word.data()[i]) {
        throw malformed("Invalid value.");
      }
    }
    word.writeTo(out);
  }

  private void number() throws Malformed {
    int start = at;
    takeOneOf("-");
    if (!takeOneOf("0")) {
      digits("Invalid value.");
    }
    int integerEnd = at;
    if (takeOneOf(".")) {
      digits("Miss fraction part in number.");
    }
    if (takeOneOf("eE")) {
      takeOneOf("+-");
      digits("Miss exponent in number.");
    }
    if (at == integerEnd && fitsInteger(start)) {
      int first = text[start] == '-' && text[start + 1] == '0' ? start + 1 : start;
      out.writeRaw(text, first, at - first);
      return;
    }
    NumberParser parser = new NumberParser();
    parser.parse(text, start, at);
    double number = parser.toDouble();
    if (Double.isInfinite(number)) {
      throw new Malformed("Number too big to be stored in double.", start - from);
    }
    JsonScalars.writeDouble(out, number);
  }

  private boolean fitsInteger(int start) {
    int length = at - start;
    return length <= SqlType.MAX_LONG_DIGITS
        || (length <= MAX_INTEGER_LENGTH
            && new BigInteger(new String(text, start, length, UTF_8)).bitLength()
                <= Long.SIZE - (text[start] == '-' ? 1 : 0));
  }

  private void digits(String reason) throws Malformed {
    int start = at;
    while (at < to && Digits.isDigit(text[at])) {
      at++;
    }
    if (at == start) {
      throw malformed(reason);
    }
  }

  private boolean takeOneOf(String characters) {
    boolean found = at < to && characters.indexOf(text[at]) >= 0;
    at += found ? 1 : 0;
    return found;
  }

  /** Passes over white space. */
  private boolean hasMore() {
    while (at < to
        && (text[at] == ' ' || text[at] == '\n' || text[at] == '\r' || text[at] == '\t')) {
      at++;
    }
    return at < to;
  }

  private boolean take(char expected) {
    boolean found = hasMore() && text[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private void require(char expected, String reason) throws Malformed {
    if (!take(expected)) {
      throw malformed(reason);
    }
  }

  private Malformed malformed(String reason) {
    return new Malformed(reason, at - from);
  }
}

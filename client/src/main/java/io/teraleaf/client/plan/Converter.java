package io.teraleaf.client.plan;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.teraleaf.client.source.Cell;
import io.teraleaf.client.source.Cell.Form;
import io.teraleaf.client.value.Clock;
import io.teraleaf.client.value.DateOrder;
import io.teraleaf.client.value.DecimalMark;
import io.teraleaf.client.value.Moment;
import io.teraleaf.client.value.Numeral;
import io.teraleaf.client.value.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spells the cells of one column as the server reads them. Ranges, lengths and keys are the
 * server's to check; what it would round or cut without an error is refused or counted here.
 */
public final class Converter {
  private static final Set<String> YES = Set.of("true", "t", "yes", "y");
  private static final Set<String> NO = Set.of("false", "f", "no", "n");
  private static final Pattern COMPACT_DATE = Pattern.compile("\\d{8}(\\d{6})?");

  /** As an export writes a date that the calendar lacks. The server decides whether to take it. */
  private static final Pattern IRREGULAR_DATE =
      Pattern.compile(
          "(0000-\\d\\d-\\d\\d|\\d{4}-00-\\d\\d|\\d{4}-\\d\\d-00)( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6})?)?");

  private static final Pattern ZERO_DATE = Pattern.compile("0000-00-00([ T]00:00:00(\\.0+)?Z?)?");
  private static final Pattern DURATION = Pattern.compile("-?\\d{1,3}:\\d\\d:\\d\\d(\\.\\d{1,6})?");

  private final Column column;
  private final Column.Kind kind;
  private final int scale;
  private final ValueOptions options;
  private final DecimalMark mark;
  private final DateOrder order;
  private final Set<String> nullWords = new TreeSet<>();
  private long nullWordCount;
  private long roundedCount;

  Converter(Column column, ValueOptions options, DecimalMark mark, DateOrder order) {
    this.column = column;
    this.options = options;
    this.mark = mark;
    this.order = order;
    kind = column.kind();
    scale =
        kind == Column.Kind.DECIMAL || kind == Column.Kind.TIME || kind.hasDate()
            ? column.scale()
            : 0;
  }

  public Column column() {
    return column;
  }

  /** The bytes of the value, or null for NULL. */
  public byte @Nullable [] convert(@Nullable Cell cell) throws BadValue {
    if (cell == null) {
      return null;
    }
    if (isNull(cell)) {
      if (!cell.text().isEmpty() && !cell.text().equals("\\N")) {
        nullWords.add(cell.text());
        nullWordCount++;
      }
      return null;
    }
    if (cell.form() == Form.BYTES && (kind == Column.Kind.BINARY || kind == Column.Kind.TEXT)) {
      return cell.text().getBytes(StandardCharsets.ISO_8859_1);
    }
    return switch (kind) {
      case INTEGER, DECIMAL, FLOAT -> utf8(number(cell));
      case BIT -> bits(cell);
      case DATE, DATETIME, TIMESTAMP -> utf8(moment(cell));
      case TIME -> utf8(time(cell));
      case TEXT -> utf8(cell.text());
      case BINARY ->
          cell.form() == Form.BARE && Words.isBytes(cell.text())
              ? HexFormat.of().parseHex(cell.text(), 2, cell.text().length())
              : utf8(cell.text());
      case JSON ->
          utf8(
              cell.form() == Form.STRING
                  ? '"'
                      + new String(JsonStringEncoder.getInstance().quoteAsString(cell.text()))
                      + '"'
                  : cell.text());
    };
  }

  private boolean isNull(Cell cell) {
    return switch (kind) {
      case TEXT, BINARY, JSON ->
          options.isNull(cell) && (column.nullable() || options.isOnlyNull(cell));
      default -> options.isNoNumber(cell);
    };
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private String number(Cell cell) throws BadValue {
    String text = cell.text().strip();
    Numeral number = Numeral.parse(text, cell.form() == Form.NUMBER ? DecimalMark.POINT : mark);
    boolean whole = kind == Column.Kind.INTEGER || kind == Column.Kind.BIT;
    if (number == null) {
      String word = text.toLowerCase(Locale.ROOT);
      if (whole && (YES.contains(word) || NO.contains(word))) {
        return YES.contains(word) ? "1" : "0";
      }
      throw bad(cell, "is not a number", ". If it means a missing value, add --null");
    }
    if (kind != Column.Kind.FLOAT && number.exceedsScale(scale)) {
      if (whole) {
        throw bad(cell, "is not a whole number", "");
      }
      roundedCount++;
    }
    return number.text();
  }

  private byte[] bits(Cell cell) throws BadValue {
    BigInteger value = new BigDecimal(number(cell)).toBigInteger();
    if (value.signum() < 0 || value.bitLength() > Long.SIZE) {
      throw bad(cell, "is out of range", "");
    }
    byte[] bytes = value.toByteArray();
    return bytes.length > 1 && bytes[0] == 0 ? Arrays.copyOfRange(bytes, 1, bytes.length) : bytes;
  }

  private String moment(Cell cell) throws BadValue {
    String text = cell.text().strip();
    Moment moment = Moment.parse(text);
    if (moment == null && ZERO_DATE.matcher(text).matches()) {
      return "0000-00-00";
    }
    if (kind != Column.Kind.TIMESTAMP && IRREGULAR_DATE.matcher(text).matches()) {
      return text;
    }
    if (moment == null && COMPACT_DATE.matcher(text).matches()) {
      moment =
          Moment.parse(
              text.replaceFirst("(....)(..)(..)", "$1-$2-$3")
                  .replaceFirst("(?<=.{10})(..)(..)(..)", " $1:$2:$3"));
    }
    LocalDate date = moment == null ? null : moment.date(order);
    if (moment == null || date == null) {
      throw bad(cell, "is not a date", moment == null ? "" : " in the order " + order);
    }
    Clock clock = moment.clock();
    if (clock == null) {
      return date.toString();
    }
    if (kind == Column.Kind.DATE) {
      if (!clock.time().equals(LocalTime.MIDNIGHT)) {
        throw bad(cell, "has a time of day, which a DATE would lose", "");
      }
      return date.toString();
    }
    roundedCount += clock.exceedsScale(scale) ? 1 : 0;
    ZoneOffset offset = clock.offset();
    LocalDateTime time =
        date.atTime(clock.time()).minusSeconds(offset == null ? 0 : offset.getTotalSeconds());
    if (time.getYear() < 1 || time.getYear() > 9999) {
      throw bad(cell, "is out of range", "");
    }
    // A TIMESTAMP without an offset would be taken in the session's time zone.
    String zone = offset != null && kind == Column.Kind.TIMESTAMP ? "+00:00" : "";
    return time.toLocalDate() + " " + withSeconds(time.toLocalTime()) + zone;
  }

  private String time(Cell cell) throws BadValue {
    String text = cell.text().strip();
    Clock clock = Clock.parse(text, 0);
    if (clock != null && clock.offset() == null) {
      roundedCount += clock.exceedsScale(scale) ? 1 : 0;
      return withSeconds(clock.time());
    }
    Matcher duration = DURATION.matcher(text);
    if (!duration.matches()) {
      throw bad(cell, "is not a time", "");
    }
    String fraction = duration.group(1);
    roundedCount +=
        fraction != null && new BigDecimal(fraction).stripTrailingZeros().scale() > scale ? 1 : 0;
    return text;
  }

  private static String withSeconds(LocalTime time) {
    return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : time.toString();
  }

  private BadValue bad(Cell cell, String cause, String advice) {
    return new BadValue(
        "%s in column %s %s%s"
            .formatted(Words.shown(cell.text()), Words.shown(column.name()), cause, advice));
  }

  /** Says what was changed on the way. */
  public void report(Consumer<String> notes) {
    String name = Words.shown(column.name());
    if (nullWordCount > 0) {
      notes.accept(
          String.format(
              Locale.ROOT,
              "column %s has NULL for %s in %,d of its rows",
              name,
              String.join(" or ", nullWords),
              nullWordCount));
    }
    if (roundedCount > 0) {
      notes.accept(
          String.format(
              Locale.ROOT,
              "column %s is %s, so it rounds %,d of its values",
              name,
              column.type(),
              roundedCount));
    }
  }
}

package io.teraleaf.client.plan;

import io.teraleaf.client.source.Cell;
import io.teraleaf.client.source.Cell.Form;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.value.Clock;
import io.teraleaf.client.value.DateOrder;
import io.teraleaf.client.value.DecimalMark;
import io.teraleaf.client.value.Moment;
import io.teraleaf.client.value.Words;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What all values of one column of one file have in common. */
final class ColumnProfile {
  /** After so many, a column that is mostly words is no longer tried as anything else. */
  private static final int ENOUGH_WORDS = 1000;

  private static final Pattern DATE_NAME = Pattern.compile("(?i).*(date|datum|\\bday\\b).*");
  private static final Pattern AMOUNT =
      Pattern.compile("-?\\p{Sc}\\h?-?[\\d.,]+|-?[\\d.,]+(\\h?[\\p{Sc}%]|\\h\\p{L}{1,3})");
  private static final Pattern SERIAL_DATE = Pattern.compile("[34]\\d{4}([.,]\\d+)?");

  final NumberProfile numbers = new NumberProfile();
  final DateProfile dates = new DateProfile();
  boolean hasBare;

  private final String name;
  private final ValueOptions options;
  private final @Nullable String declaredType;
  private final boolean mayBeNumbers;
  private final boolean mayBeDates;
  private final boolean inferring;
  private long values;
  private long words;
  private long quoted;
  private long strings;
  private long booleans;
  private long times;
  private long bytes;
  private int timeDigits;
  private int maxLength;
  private boolean hasJson;
  private boolean hasText;
  private boolean hasNeedlessQuotes;
  private boolean hasQuotedGap;
  private boolean hasWordForGap;
  private boolean onlyTwoCapitals = true;
  private @Nullable Sample first;
  private @Nullable Sample bareNa;

  /**
   * Starts empty.
   *
   * @param target null if the column's type is to be inferred
   */
  ColumnProfile(
      String name, @Nullable Column target, @Nullable String declaredType, ValueOptions options) {
    this.name = name;
    this.options = options;
    this.declaredType = declaredType;
    inferring = target == null;
    mayBeNumbers = target == null || target.kind().isNumber();
    mayBeDates = target == null || target.kind().hasDate();
  }

  void add(Cell cell, long line) {
    String text = cell.text();
    Form form = cell.form();
    if (options.isNull(cell)) {
      bareNa = text.equals("NA") ? Sample.first(bareNa, line, text) : bareNa;
      return;
    }
    maxLength = Math.max(maxLength, text.length());
    hasText |= form == Form.TEXT;
    if (form != Form.BYTES && options.isNoNumber(cell)) {
      hasQuotedGap |= form != Form.BARE;
      hasWordForGap = true;
      return;
    }
    values++;
    first = Sample.first(first, line, text);
    hasBare |= form == Form.BARE;
    hasJson |= form == Form.JSON;
    quoted += form == Form.QUOTED ? 1 : 0;
    strings += form == Form.STRING ? 1 : 0;
    hasNeedlessQuotes = hasNeedlessQuotes || (form == Form.QUOTED && text.indexOf(',') < 0);
    onlyTwoCapitals =
        onlyTwoCapitals && text.length() == 2 && isCapital(text, 0) && isCapital(text, 1);
    if (form == Form.BYTES || (form == Form.BARE && Words.isBytes(text))) {
      bytes++;
    } else if (!(inferring && words > ENOUGH_WORDS && words * 2 > values)) {
      words += classify(cell, line) ? 0 : 1;
    } else {
      words++;
    }
  }

  private static boolean isCapital(String text, int index) {
    return text.charAt(index) >= 'A' && text.charAt(index) <= 'Z';
  }

  /** Gives whether it is more than a word. */
  private boolean classify(Cell cell, long line) {
    String text = cell.text();
    boolean number = mayBeNumbers && numbers.add(cell, line);
    Moment moment = mayBeDates && !number ? Moment.parse(text) : null;
    if (mayBeDates) {
      dates.add(moment, line, text);
    }
    if (number || moment != null || !inferring) {
      return true;
    }
    if (Words.isBoolean(text)) {
      booleans++;
      return true;
    }
    // Without seconds it could be minutes and seconds, or a score.
    Clock clock = Clock.parse(text, 0);
    if (clock != null && clock.hasSeconds() && clock.offset() == null) {
      times++;
      timeDigits = Math.max(timeDigits, clock.fractionDigits());
      return true;
    }
    return false;
  }

  Inferred infer(Habits habits, Consumer<String> notes) {
    Inferred inferred = new Inferred();
    inferred.declaredType = declaredType;
    inferred.maxLength = maxLength;
    inferred.kind = kind(habits, inferred, declaredType == null ? notes : _ -> {});
    return inferred;
  }

  private Inferred.Kind kind(Habits habits, Inferred inferred, Consumer<String> notes) {
    if (hasJson) {
      return Inferred.Kind.JSON;
    }
    if (values == 0 && !hasText) {
      return hasWordForGap && declaredType == null ? Inferred.Kind.TEXT : Inferred.Kind.NOTHING;
    }
    if (hasText || (hasQuotedGap && quoted + strings < values)) {
      return Inferred.Kind.TEXT;
    }
    if (bytes > 0) {
      return bytes == values ? Inferred.Kind.BYTES : Inferred.Kind.TEXT;
    }
    if (times == values) {
      inferred.fractionDigits = timeDigits;
      return Inferred.Kind.TIME;
    }
    if (words * 2 > values) {
      if (first != null && AMOUNT.matcher(first.text()).matches()) {
        notes.accept(
            "column %s is text, since %s has a currency or a unit"
                .formatted(shownName(), first.in(habits.file())));
      }
      return Inferred.Kind.TEXT;
    }
    DateOrder order = dates.order(habits, shownName(), false);
    if (dates.count(order) == values) {
      inferred.hasTime = dates.hasTime;
      inferred.fractionDigits = dates.fractionDigits;
      return Inferred.Kind.DATE;
    }
    if (dates.count(order) * 2 >= values) {
      String type = dates.hasTime ? "DATETIME" : "DATE";
      noteText(notes, habits, dates.misfit(order), "is no date like the others", type);
      return Inferred.Kind.TEXT;
    }
    if (strings > 0 || (quoted == values && hasNeedlessQuotes && habits.quotesMarkText())) {
      return Inferred.Kind.TEXT;
    }
    return booleans == values ? Inferred.Kind.BOOLEAN : numberKind(habits, inferred, notes);
  }

  private Inferred.Kind numberKind(Habits habits, Inferred inferred, Consumer<String> notes) {
    NumberProfile.Reading reading = numbers.under(numbers.mark(habits, shownName(), false));
    if (reading.code != null) {
      if (reading.count == values) {
        notes.accept(
            "column %s is text, since %s looks like a code. --type chooses another type"
                .formatted(shownName(), reading.code.in(habits.file())));
      }
      return Inferred.Kind.TEXT;
    }
    if (reading.count < values) {
      if (Math.max(reading.count, numbers.under(DecimalMark.COMMA).count) * 2 > values) {
        noteText(notes, habits, reading.misfit, "is no number like the others", "DOUBLE");
      }
      return Inferred.Kind.TEXT;
    }
    if (first != null
        && SERIAL_DATE.matcher(first.text()).matches()
        && DATE_NAME.matcher(name).matches()) {
      notes.accept(
          "column %s stays a number, though %s may be a spreadsheet's date"
              .formatted(shownName(), first.in(habits.file())));
    }
    inferred.digits.add(reading.digits);
    return Inferred.Kind.NUMBER;
  }

  private void noteText(
      Consumer<String> notes, Habits habits, @Nullable Sample misfit, String cause, String type) {
    if (misfit != null) {
      notes.accept(
          "column %s is text, since %s %s. With --type %s such rows are bad rows"
              .formatted(
                  shownName(), misfit.in(habits.file()), cause, Words.shown(name + "=" + type)));
    }
  }

  /** Settles how the cells are read, now that the column's type is known. */
  Converter converter(Column target, Habits habits, Consumer<String> notes) {
    Column.Kind kind = target.kind();
    DataFile file = habits.file();
    if (kind == Column.Kind.TEXT && target.nullable() && options.nulls.isEmpty()) {
      if (bareNa != null && values > 0 && onlyTwoCapitals) {
        throw file.refusal(
            bareNa.line(),
            ("NA in column %s is either a missing value or a code like the others. Add --null NA if"
                    + " it is missing, or --null '' to keep it")
                .formatted(shownName()));
      }
    }
    DecimalMark mark =
        kind.isNumber() ? numbers.mark(habits, shownName(), true) : DecimalMark.POINT;
    DateOrder order = kind.hasDate() ? dates.order(habits, shownName(), true) : DateOrder.YMD;
    if (kind.hasDate()) {
      noteDates(order, file, note -> notes.accept("column " + shownName() + " " + note));
    }
    return new Converter(target, options, mark, order);
  }

  private void noteDates(DateOrder order, DataFile file, Consumer<String> notes) {
    if (dates.isAmbiguous() && options.dateOrder == null) {
      notes.accept("is read as --date-order " + order.name().toLowerCase(Locale.ROOT));
    }
    if (dates.shortYear != null) {
      notes.accept("has years of two digits, which are read as 1970 to 2069");
    }
    if (dates.withZone != null && dates.withoutZone != null) {
      notes.accept(
          "has times with a zone, which become UTC, and others such as %s, which stay as they are"
              .formatted(dates.withoutZone.in(file)));
    }
  }

  private String shownName() {
    return Words.shown(name);
  }
}

package io.teraleaf.client.plan;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.source.Cell;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.value.DecimalMark;
import io.teraleaf.client.value.Numeral;
import io.teraleaf.client.value.Words;
import org.jspecify.annotations.Nullable;

/** A column's values as numbers, under both decimal marks at once. */
final class NumberProfile {
  static final class Reading {
    final Digits digits = new Digits();
    long count;
    @Nullable Sample misfit;
    @Nullable Sample code;

    /** A value that only this mark reads. */
    @Nullable Sample own;

    /** A value with this mark, such as 1.234, that the other would read as thousands. */
    @Nullable Sample ambiguous;

    boolean hasOwnFraction;
    boolean hasGroupsAndFraction;

    private void add(@Nullable Numeral number, @Nullable Numeral other, long line, String text) {
      if (number == null) {
        misfit = Sample.first(misfit, line, text);
        return;
      }
      count++;
      digits.add(number);
      if (number.code()) {
        code = Sample.first(code, line, text);
      }
      if (other == null) {
        own = Sample.first(own, line, text);
        hasOwnFraction |= number.hasMark();
        hasGroupsAndFraction |= number.hasMark() && number.hasGroups();
      } else if (number.hasMark() && !other.hasMark()) {
        ambiguous = Sample.first(ambiguous, line, text);
      }
    }
  }

  private final Reading point = new Reading();
  private final Reading comma = new Reading();

  /** Gives whether it is a number under either mark. */
  boolean add(Cell cell, long line) {
    String text = cell.text();
    Numeral byPoint = Numeral.parse(text, DecimalMark.POINT);
    Numeral byComma = byPoint;
    if (cell.form() == Cell.Form.NUMBER) {
      byPoint = byPoint == null ? null : byPoint.asNoCode();
      byComma = byPoint;
    } else if (byPoint == null || byPoint.hasMark() || byPoint.hasGroups()) {
      byComma = Numeral.parse(text, DecimalMark.COMMA);
    }
    point.add(byPoint, byComma, line, text);
    comma.add(byComma, byPoint, line, text);
    return byPoint != null || byComma != null;
  }

  Reading under(DecimalMark mark) {
    return mark == DecimalMark.POINT ? point : comma;
  }

  /** Whether these are all numbers, and show that the file uses this mark. */
  boolean shows(DecimalMark mark) {
    return under(mark).misfit == null && under(mark).hasOwnFraction;
  }

  /**
   * The mark to read the column with.
   *
   * @param certain whether the column must hold numbers; else it becomes text if any is none
   * @throws Refusal if a value could be two numbers
   */
  DecimalMark mark(Habits habits, String column, boolean certain) {
    DecimalMark given = habits.options().decimal;
    if (given != null) {
      return given;
    }
    DataFile file = habits.file();
    DecimalMark usual = file.hasSemicolons() ? DecimalMark.COMMA : DecimalMark.POINT;
    if (!certain && point.misfit != null && comma.misfit != null) {
      return comma.count > point.count ? DecimalMark.COMMA : DecimalMark.POINT;
    }
    if (point.own != null && comma.own != null) {
      throw new Refusal(
          "%s: column %s has both %s and %s. Choose with --decimal point or --decimal comma"
              .formatted(file.name(), column, point.own.in(file), comma.own.in(file)));
    }
    DecimalMark mark = null;
    if (point.own != null) {
      mark = DecimalMark.POINT;
    } else if (comma.own != null) {
      // Addresses such as 10.100.200.250, and lists such as 1,2 beside numbers with points.
      boolean doubtful = !comma.hasOwnFraction || habits.marks().contains(DecimalMark.POINT);
      if (doubtful && !certain && !file.hasSemicolons()) {
        return DecimalMark.POINT;
      }
      mark = DecimalMark.COMMA;
    }
    Sample ambiguous = comma.ambiguous != null ? comma.ambiguous : point.ambiguous;
    if (ambiguous == null) {
      return mark != null ? mark : usual;
    }
    if (mark == null && habits.marks().size() == 1) {
      mark = habits.marks().iterator().next();
    } else if (mark == null && usual == DecimalMark.POINT && comma.ambiguous == null) {
      mark = usual;
    }
    // One odd value must not turn the usual fractions of all others into thousands.
    if (mark == null
        || (mark != usual && under(usual).ambiguous != null && !under(mark).hasGroupsAndFraction)) {
      throw file.refusal(
          ambiguous.line(),
          "%s in column %s has either a fraction or thousands. Add --decimal point or --decimal comma"
              .formatted(Words.shown(ambiguous.text()), column));
    }
    return mark;
  }
}

package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;

/** A value that its column cannot take. The catcher knows which row or line that is to the user. */
public final class RejectedValue extends RuntimeException {
  private static final int MAX_SHOWN_CHARACTERS = 128;

  private final ErrorCode code;
  private final String column;
  private final int row;

  public RejectedValue(ErrorCode code, String problem, String column, int row) {
    super(problem, null, false, false);
    this.code = code;
    this.column = column;
    this.row = row;
  }

  static RejectedValue of(ErrorCode code, String problem, ColumnSchema column, int row) {
    return new RejectedValue(
        code, problem + " for column '" + column.name() + "'", column.name(), row);
  }

  public static RejectedValue ofNull(ColumnSchema column, int row) {
    return new RejectedValue(
        ErrorCode.NULL_NOT_ALLOWED,
        "Column '" + column.name() + "' cannot be null",
        column.name(),
        row);
  }

  static RejectedValue outOfRange(ColumnSchema column, int row) {
    return of(ErrorCode.COLUMN_OUT_OF_RANGE, "Out of range value", column, row);
  }

  static RejectedValue incorrect(
      ErrorCode code,
      String what,
      ColumnSchema column,
      SqlType from,
      ColumnVector values,
      int row) {
    ByteWriter text = new ByteWriter();
    ValueText.append(text, from, values, row);
    String shown = Utf8.excerpt(text.array(), 0, text.size(), MAX_SHOWN_CHARACTERS);
    return of(code, "Incorrect " + what + " value: '" + shown + "'", column, row);
  }

  public ErrorCode code() {
    return code;
  }

  public String column() {
    return column;
  }

  /** The index in the vector that was being assigned. */
  public int row() {
    return row;
  }

  /** The same fault, at its index in a vector of which the assigned one was a selection. */
  public RejectedValue atRow(int otherRow) {
    return new RejectedValue(code, String.valueOf(getMessage()), column, otherRow);
  }

  /** MySQL's error, for a row counted from one. */
  public SqlException toSqlException(long rowNumber) {
    return new SqlException(code, messageAt("row " + rowNumber));
  }

  public String messageAt(String place) {
    return getMessage() + (code == ErrorCode.NULL_NOT_ALLOWED ? "" : " at " + place);
  }
}

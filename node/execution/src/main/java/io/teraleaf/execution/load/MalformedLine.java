package io.teraleaf.execution.load;

/** A line that cannot be split into the expected fields. */
final class MalformedLine extends RuntimeException {
  enum Fault {
    TOO_FEW_FIELDS,
    TOO_MANY_FIELDS,
    UNCLOSED_ENCLOSURE,
    /** An enclosed field that goes on past a lone enclosure and a line's end has eaten a row. */
    STRAY_ENCLOSURE,
    TOO_LONG,
    /** The file's line breaks are not what the line terminator says. */
    OTHER_TERMINATOR
  }

  final Fault fault;
  final long line;
  final long rowNumber;

  /** The field at fault, or the first that is missing or too many. */
  final int field;

  /** The start of the line, as it is in the file. */
  final byte[] sample;

  MalformedLine(Fault fault, long line, long rowNumber, int field, byte[] sample) {
    super(fault + " at line " + line, null, false, false);
    this.fault = fault;
    this.line = line;
    this.rowNumber = rowNumber;
    this.field = field;
    this.sample = sample;
  }
}

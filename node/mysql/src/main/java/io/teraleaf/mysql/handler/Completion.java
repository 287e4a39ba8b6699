package io.teraleaf.mysql.handler;

/**
 * How a statement ended well.
 *
 * @param foundRows the count for clients that asked for matched rows in place of changed ones
 * @param insertId the AUTO_INCREMENT value that the reply carries, unsigned; or 0
 * @param info a line for the user, such as {@code Records: 2 Duplicates: 0 Warnings: 0}, or empty
 */
public record Completion(long affectedRows, long foundRows, long insertId, String info) {
  public static final Completion NONE = new Completion(0, "");

  public Completion(long affectedRows, String info) {
    this(affectedRows, affectedRows, 0, info);
  }

  public long rowCount(boolean countsFoundRows) {
    return countsFoundRows ? foundRows : affectedRows;
  }
}

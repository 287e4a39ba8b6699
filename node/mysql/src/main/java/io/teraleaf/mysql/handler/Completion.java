package io.teraleaf.mysql.handler;

/**
 * How a statement ended well.
 *
 * @param info a line for the user, such as {@code Records: 2 Duplicates: 0 Warnings: 0}, or empty
 */
public record Completion(long affectedRows, String info) {
  public static final Completion NONE = new Completion(0, "");
}

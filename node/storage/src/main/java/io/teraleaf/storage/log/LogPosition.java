package io.teraleaf.storage.log;

/**
 * The start of a log file, from which recovery replays.
 *
 * @param fileNumber zero before there is any file
 * @param sequence the number of the first record
 */
public record LogPosition(long fileNumber, long sequence) {
  public static final LogPosition START = new LogPosition(0, 1);
}

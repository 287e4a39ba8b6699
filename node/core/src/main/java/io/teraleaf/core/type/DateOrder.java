package io.teraleaf.core.type;

/** How to read a date such as 01/02/2016. Sent and stored by position, so new orders go last. */
public enum DateOrder {
  /** It is refused. */
  NONE,
  DMY,
  MDY
}

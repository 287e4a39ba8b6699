package io.teraleaf.client.value;

/** The order of day, month and year in a date such as 01/02/03. */
public enum DateOrder {
  DMY,
  MDY,
  YMD
}

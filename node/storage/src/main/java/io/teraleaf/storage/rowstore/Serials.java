package io.teraleaf.storage.rowstore;

import io.teraleaf.storage.table.Addresses;

/**
 * A table numbers the versions of its rows in the order of the log. A serial number is an address
 * but for a constant, and says nothing of where the row lies, so pages may be rewritten freely.
 */
final class Serials {
  private static final long FIRST_ADDRESS = Addresses.of(Addresses.ofMemory(0), 0);

  private Serials() {}

  static long toAddress(long serial) {
    return FIRST_ADDRESS + serial;
  }

  /** An address of another kind gives a number that no row has. */
  static long ofAddress(long address) {
    return address - FIRST_ADDRESS;
  }
}

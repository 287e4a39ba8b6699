package io.teraleaf.storage.rowstore;

/**
 * The rows that a reader sees.
 *
 * @param endSerial later rows were added after the reader came, whatever their timestamps
 */
record Snapshot(RowFormat format, Pages pages, long endSerial, long timestamp) {
  /** The slot of a row if its page is this one and it is visible, or else -1. */
  int slotOf(Page page, long serial) {
    int slot = serial < endSerial ? page.slotOf(serial) : -1;
    return slot >= 0 && page.lifetimes().shows(slot, timestamp) ? slot : -1;
  }

  boolean shows(long serial) {
    Page page = pages.find(serial);
    return page != null && slotOf(page, serial) >= 0;
  }
}

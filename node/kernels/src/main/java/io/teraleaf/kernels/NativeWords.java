package io.teraleaf.kernels;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Packed codes are checked once for each call of a kernel and then loaded by address, through a
 * constant segment: loads through a variable one are fast only while the JIT has met no other kind
 * of segment. So the caller must keep the memory open until the call returns.
 */
final class NativeWords {
  @SuppressWarnings("restricted")
  static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private NativeWords() {}

  /** The address of the codes, once it is sure that those before {@code end} can be read. */
  static long checkedAddress(PackedInts packed, int from, int end) {
    MemorySegment memory = packed.memory();
    Objects.checkFromToIndex(from, end, packed.count());
    Objects.checkFromToIndex(0, PackedInts.sizeBytes(end, packed.width()), memory.byteSize());
    if (!memory.isNative() || !memory.scope().isAlive()) {
      throw new IllegalStateException("the codes are not in live native memory");
    }
    return memory.address();
  }

  /** The mask changes no address, and shows the JIT that every load is within {@link #ALL}. */
  static long stripe(long address, int bit) {
    return (address + PackedInts.stripeOffset(bit)) & (Long.MAX_VALUE >>> 1);
  }
}

package io.teraleaf.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One value of a {@link Layout}. Equality is exact; SQL's equality needs the value's type. */
public sealed interface Value {
  Value NULL = new Null();

  record Null() implements Value {
    @Override
    public boolean isNull() {
      return true;
    }
  }

  record OfLong(long value) implements Value {
    @Override
    public boolean isNull() {
      return false;
    }
  }

  record OfDouble(double value) implements Value {
    @Override
    public boolean isNull() {
      return false;
    }
  }

  record OfWide(BigInteger value) implements Value {
    @Override
    public boolean isNull() {
      return false;
    }
  }

  record OfBytes(byte[] value) implements Value {
    @Override
    public boolean isNull() {
      return false;
    }

    public String text() {
      return new String(value, UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof OfBytes bytes && Arrays.equals(value, bytes.value);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(value);
    }

    @Override
    public String toString() {
      return "OfBytes[" + text() + "]";
    }
  }

  static Value of(long value) {
    return new OfLong(value);
  }

  static Value of(double value) {
    return new OfDouble(value);
  }

  static Value of(BigInteger value) {
    return new OfWide(value);
  }

  static Value of(byte[] value) {
    return new OfBytes(value);
  }

  static Value of(String value) {
    return new OfBytes(value.getBytes(UTF_8));
  }

  // A default method would make this interface and Null initialize each other.
  boolean isNull();

  /** Orders two values of one layout and scale, NULL first. */
  static int compare(Value left, Value right, Collation collation) {
    if (left.isNull() || right.isNull()) {
      return Boolean.compare(right.isNull(), left.isNull());
    }
    return switch (left) {
      case OfLong(long value) -> Long.compare(value, ((OfLong) right).value);
      // Adding zero turns -0.0 into 0.0, which SQL holds equal.
      case OfDouble(double value) -> Double.compare(value + 0.0, ((OfDouble) right).value + 0.0);
      case OfWide(BigInteger value) -> value.compareTo(((OfWide) right).value);
      case OfBytes(byte[] value) -> collation.compare(value, ((OfBytes) right).value);
      case Null _ -> throw new AssertionError();
    };
  }
}

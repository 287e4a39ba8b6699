package io.teraleaf.execution.compiler;

import io.teraleaf.execution.function.exact.Narrow;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;

/** The small steps that generated loops call and the JIT inlines. Truths are the ints 0 and 1. */
final class Steps {
  private Steps() {}

  /** Emits a call of a static method. */
  static void call(CodeBuilder code, Class<?> owner, String name, String descriptor) {
    code.invokestatic(ClassDesc.of(owner.getName()), name, MethodTypeDesc.ofDescriptor(descriptor));
  }

  static int isTrue(long value) {
    return (int) ((value | -value) >>> 63);
  }

  static int equal(long left, long right) {
    return isTrue(left ^ right) ^ 1;
  }

  static int equal(double left, double right) {
    return left == right ? 1 : 0;
  }

  static int less(long left, long right) {
    return (int) Narrow.less(left, right);
  }

  static int less(double left, double right) {
    return left < right ? 1 : 0;
  }

  static double requireFinite(double value) {
    if (!Double.isFinite(value)) {
      throw new ArithmeticException("out of range");
    }
    return value;
  }
}

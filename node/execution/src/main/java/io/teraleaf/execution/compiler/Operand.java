package io.teraleaf.execution.compiler;

import io.teraleaf.core.type.SqlType;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;

/**
 * The locals that hold one row's value of a part of the expression.
 *
 * @param kind LONG or DOUBLE
 * @param nullSlot an int that is 1 for NULL and otherwise 0, or {@link #NEVER_NULL}
 */
record Operand(TypeKind kind, int valueSlot, int nullSlot) {
  static final int NEVER_NULL = -1;

  static TypeKind kindOf(SqlType type) {
    return type.isFloating() ? TypeKind.DOUBLE : TypeKind.LONG;
  }

  /** New locals, holding a zero that is not NULL. */
  static Operand zero(CodeBuilder code, SqlType type, boolean nullable) {
    if (type.isFloating()) {
      code.dconst_0();
    } else {
      code.lconst_0();
    }
    return pop(code, type, nullable ? popInt(code.iconst_0()) : NEVER_NULL);
  }

  /** Moves the value on the stack to a new local. */
  static Operand pop(CodeBuilder code, SqlType type, int nullSlot) {
    Operand operand = new Operand(kindOf(type), code.allocateLocal(kindOf(type)), nullSlot);
    operand.store(code);
    return operand;
  }

  /** Moves the int on the stack to a new local, and gives its slot. */
  static int popInt(CodeBuilder code) {
    int slot = code.allocateLocal(TypeKind.INT);
    code.istore(slot);
    return slot;
  }

  boolean isNullable() {
    return nullSlot != NEVER_NULL;
  }

  /** The same locals, for a value now known never to be NULL unless {@code nullable}. */
  Operand nullableIf(boolean nullable) {
    return nullable ? this : new Operand(kind, valueSlot, NEVER_NULL);
  }

  void load(CodeBuilder code) {
    code.loadLocal(kind, valueSlot);
  }

  void store(CodeBuilder code) {
    code.storeLocal(kind, valueSlot);
  }

  void loadNull(CodeBuilder code) {
    if (isNullable()) {
      code.iload(nullSlot);
    } else {
      code.iconst_0();
    }
  }

  void copyTo(CodeBuilder code, Operand target) {
    load(code);
    target.store(code);
    loadNull(code);
    code.istore(target.nullSlot);
  }
}

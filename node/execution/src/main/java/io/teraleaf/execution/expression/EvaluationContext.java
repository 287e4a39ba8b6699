package io.teraleaf.execution.expression;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What the expressions of one statement share on one node. Safe for use by many threads. */
public final class EvaluationContext {
  private final Bindings bindings;
  private final Warnings warnings;
  private final CompileMode compileMode;
  private final MemoryBudget memory;
  private final BooleanSupplier cancelled;
  private final Map<Object, Object> shared = new HashMap<>();

  /** A context outside any query's budget, whose strings may take a quarter of the heap. */
  public EvaluationContext(Bindings bindings, Warnings warnings, CompileMode compileMode) {
    this(
        bindings,
        warnings,
        compileMode,
        MemoryBudget.root("expressions", Runtime.getRuntime().maxMemory() / 4),
        () -> false);
  }

  /** A context that charges long strings and IN sets to {@code memory}, until that is closed. */
  public EvaluationContext(
      Bindings bindings,
      Warnings warnings,
      CompileMode compileMode,
      MemoryBudget memory,
      BooleanSupplier cancelled) {
    this.cancelled = cancelled;
    this.bindings = bindings;
    this.warnings = warnings;
    this.compileMode = compileMode;
    this.memory = memory;
  }

  /** The same statement, with warnings and shared objects of its own. */
  public EvaluationContext withWarnings(Warnings other) {
    return new EvaluationContext(bindings, other, compileMode, memory, cancelled);
  }

  /** For functions that may take long over one batch. */
  public void checkCancelled() {
    if (cancelled.getAsBoolean()) {
      throw SqlException.interrupted();
    }
  }

  public Bindings bindings() {
    return bindings;
  }

  public Warnings warnings() {
    return warnings;
  }

  public CompileMode compileMode() {
    return compileMode;
  }

  public MemoryBudget memory() {
    return memory;
  }

  /** The statement's one object for this key. The first caller makes it, and may ask for others. */
  public synchronized <T> T shared(Object key, Class<T> type, Supplier<T> maker) {
    Object value = shared.get(key);
    if (value == null) {
      value = maker.get();
      shared.put(key, value);
    }
    return type.cast(value);
  }
}

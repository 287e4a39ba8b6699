package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.program.Program;
import io.teraleaf.sql.session.Variable;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of a procedure: its variables, and the condition that it is handling. */
final class Frame {
  /** What a handler was called for, and the diagnostics of that moment. */
  record Handled(Warnings.Entry condition, Diagnostics diagnostics) {
    /** Equal diagnostics will not do, as RESIGNAL leaves such. */
    @SuppressWarnings("ReferenceEquality")
    boolean isStillIn(Diagnostics current) {
      return current == diagnostics;
    }
  }

  final ProcedureSchema procedure;
  final @Nullable Frame caller;

  /** Holds the variables' strings and the cursors' rows. */
  final MemoryBudget memory;

  @Nullable Handled handled;

  /** The statements that are running within one another, those of the callers included. */
  int depth;

  boolean onLargeStack;

  private final Map<Variable, SqlType> types;
  private final SessionState state;
  private final InstantSource clock;
  private final Map<Variable, Literal> values = new HashMap<>();

  Frame(
      ProcedureSchema procedure,
      Program program,
      SessionState state,
      MemoryBudget memory,
      InstantSource clock) {
    this.procedure = procedure;
    this.memory = memory;
    this.state = state;
    this.clock = clock;
    caller = state.frame;
    depth = caller == null ? 0 : caller.depth;
    onLargeStack = caller != null && caller.onLargeStack;
    types = program.types();
  }

  Literal get(Variable variable) {
    return requireNonNull(values.get(variable));
  }

  /** Converts the value as storing it in a column would. */
  void set(Variable variable, Literal value, Warnings warnings) {
    SqlType type = types.get(variable);
    Literal stored =
        type == null ? value : new Literal(convert(value, variable.name(), type, warnings), type);
    long growth = bytesOf(stored) - bytesOf(values.get(variable));
    if (growth > 0) {
      memory.reserve(growth);
    } else if (growth < 0) {
      memory.release(-growth);
    }
    values.put(variable, stored);
  }

  private Value convert(Literal given, String name, SqlType type, Warnings warnings) {
    if (given.value().isNull()) {
      return Value.NULL;
    }
    // A variable keeps a TIMESTAMP in local time, as expressions do.
    Assignment assignment =
        new Assignment(
            ColumnSchema.of(name, type),
            ZoneOffset.UTC,
            state.dateOrder(),
            ChronoUnit.MICROS.between(Instant.EPOCH, clock.instant()));
    Value value =
        state.sqlMode().isStrict()
            ? assignment.apply(given.type(), given.value())
            : adjusted(assignment, given, warnings);
    if (IrregularDates.isOne(type, value)) {
      // The plans that read a variable take it for a day of the calendar.
      throw IrregularDates.refusal("a variable with", type, ((Value.OfLong) value).value());
    }
    if (!assignment.shortenedRows().isEmpty()) {
      warnings.note(ErrorCode.DATA_TRUNCATED, "Data truncated for column '" + name + "' at row 1");
    }
    return value;
  }

  private static Value adjusted(Assignment assignment, Literal given, Warnings warnings) {
    try {
      ColumnVector one = ColumnVector.repeat(given.type().layout(), given.value(), 1);
      return assignment
          .adjust(given.type(), one, fault -> warnings.warn(fault.code(), fault.messageAt("row 1")))
          .get(0);
    } catch (RejectedValue rejected) {
      throw rejected.toSqlException(1);
    }
  }

  private static long bytesOf(@Nullable Literal literal) {
    return literal != null && literal.value() instanceof Value.OfBytes(byte[] bytes)
        ? bytes.length
        : 0;
  }
}

package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ConditionItem;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Signal;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.statement.ProgramStatement;
import io.teraleaf.sql.text.SqlText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** SIGNAL, RESIGNAL and GET DIAGNOSTICS. */
final class ConditionStatements {
  private static final int MAX_ERROR_NUMBER = 0xFFFF;
  private static final int MAX_MESSAGE_LENGTH = 128;
  private static final int MAX_ITEM_LENGTH = 64;
  private static final SqlType TEXT = SqlType.varchar(SqlType.MAX_VARCHAR_LENGTH);

  private final SessionState state;
  private final ReadStatements reads;

  ConditionStatements(SessionState state, ReadStatements reads) {
    this.state = state;
    this.reads = reads;
  }

  void raise(ProgramStatement.Raise raise, Request request) {
    Frame.Handled handled =
        raise.again() ? handled(ErrorCode.RESIGNAL_WITHOUT_HANDLER, "RESIGNAL") : null;
    List<Literal> values =
        raise.items().isEmpty() ? List.of() : reads.evaluate(raise.values(), request);
    Warnings.Entry base =
        raise.sqlState() == null
            ? requireNonNull(handled).condition()
            : ofState(raise.sqlState(), handled);
    Warnings.Entry condition =
        raise.items().isEmpty() ? base : withItems(base, raise.items(), values);
    if (handled != null) {
      handled.diagnostics().copyTo(request.warnings(), raise.sqlState() == null ? base : null);
    }
    if (condition.level() == Warnings.Level.ERROR) {
      throw new SqlException(condition);
    }
    request.warnings().add(condition);
  }

  /** RESIGNAL keeps the message of the condition that it adds to. */
  private static Warnings.Entry ofState(String sqlState, Frame.@Nullable Handled handled) {
    boolean warning = sqlState.startsWith("01");
    boolean notFound = sqlState.startsWith("02");
    ErrorCode code =
        warning
            ? ErrorCode.SIGNALLED_WARNING
            : notFound ? ErrorCode.SIGNALLED_NOT_FOUND : ErrorCode.SIGNALLED_EXCEPTION;
    String message =
        handled != null
            ? handled.condition().message()
            : "Unhandled user-defined "
                + (warning ? "warning" : notFound ? "not found" : "exception")
                + " condition";
    return new Warnings.Entry(
        warning ? Warnings.Level.WARNING : Warnings.Level.ERROR,
        code,
        message,
        new Signal(code.number(), sqlState, Map.of()));
  }

  private static Warnings.Entry withItems(
      Warnings.Entry base, List<ConditionItem> named, List<Literal> values) {
    Map<ConditionItem, String> items =
        new HashMap<>(base.signal() == null ? Map.of() : base.signal().items());
    int number = base.number();
    String message = base.message();
    for (int index = 0; index < named.size(); index++) {
      ConditionItem item = named.get(index);
      Literal value = values.get(index);
      if (value.value().isNull()) {
        throw badValue(item, "NULL");
      }
      String text = ValueText.of(value.type(), value.value());
      switch (item) {
        case MYSQL_ERRNO -> number = errorNumber(text);
        case MESSAGE_TEXT -> message = bounded(item, text, MAX_MESSAGE_LENGTH);
        default -> items.put(item, bounded(item, text, MAX_ITEM_LENGTH));
      }
    }
    return new Warnings.Entry(
        base.level(), base.code(), message, new Signal(number, base.sqlState(), items));
  }

  private static int errorNumber(String text) {
    int number = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    // The greatest number marks a progress report in MariaDB's protocol.
    if (number == 0 || number >= MAX_ERROR_NUMBER) {
      throw badValue(
          ConditionItem.MYSQL_ERRNO, SqlText.excerpt(text, 0, text.length(), MAX_ITEM_LENGTH));
    }
    return number;
  }

  private static String bounded(ConditionItem item, String text, int maxLength) {
    if (text.codePointCount(0, text.length()) > maxLength) {
      throw new SqlException(
          ErrorCode.SIGNAL_ITEM_TOO_LONG,
          "Data too long for condition item '"
              + item
              + "'; it may have "
              + maxLength
              + " characters");
    }
    return text;
  }

  private static SqlException badValue(ConditionItem item, String value) {
    return new SqlException(
        ErrorCode.BAD_VARIABLE_VALUE,
        "Variable '" + item + "' can't be set to the value of '" + value + "'");
  }

  void get(ProgramStatement.Get get, Request request) {
    switch (get) {
      case ProgramStatement.GetCounts counts -> {
        Diagnostics area = area(counts.stacked());
        assign(
            counts.targets(),
            counts.items(),
            item ->
                number(
                    item == ProgramStatement.Count.NUMBER
                        ? area.entries().size()
                        : area.rowCount()));
      }
      case ProgramStatement.GetCondition wanted -> {
        List<Warnings.Entry> entries = area(wanted.stacked()).entries();
        if (reads.evaluate(wanted.number(), request).getFirst().value()
                instanceof Value.OfLong(long number)
            && number >= 1
            && number <= entries.size()) {
          assign(
              wanted.targets(),
              wanted.items(),
              item -> itemOf(entries.get((int) number - 1), item));
        } else if (state.diagnostics.entries().size() < Warnings.MAX_KEPT) {
          // As in MySQL, the statement succeeds all the same.
          state.diagnostics =
              state.diagnostics.withError(
                  new SqlException(ErrorCode.BAD_CONDITION_NUMBER, "Invalid condition number"));
        }
      }
    }
  }

  private <T> void assign(List<Variable> targets, List<T> items, Function<T, Literal> valueOf) {
    for (int index = 0; index < targets.size(); index++) {
      state.assign(targets.get(index), valueOf.apply(items.get(index)), new Warnings());
    }
  }

  private static Literal itemOf(Warnings.Entry condition, ConditionItem item) {
    return switch (item) {
      case MYSQL_ERRNO -> number(condition.number());
      case RETURNED_SQLSTATE -> new Literal(Value.of(condition.sqlState()), TEXT);
      case MESSAGE_TEXT -> new Literal(Value.of(condition.message()), TEXT);
      default ->
          new Literal(
              Value.of(
                  condition.signal() == null
                      ? ""
                      : condition.signal().items().getOrDefault(item, "")),
              TEXT);
    };
  }

  private static Literal number(long value) {
    return new Literal(Value.of(value), SqlType.BIGINT);
  }

  private Diagnostics area(boolean stacked) {
    return stacked
        ? handled(ErrorCode.STACKED_WITHOUT_HANDLER, "GET STACKED DIAGNOSTICS").diagnostics()
        : state.diagnostics;
  }

  private Frame.Handled handled(ErrorCode otherwise, String statement) {
    Frame.Handled handled = state.frame == null ? null : state.frame.handled;
    if (handled == null) {
      throw new SqlException(otherwise, statement + " when handler not active");
    }
    return handled;
  }
}

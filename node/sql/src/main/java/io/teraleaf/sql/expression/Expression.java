package io.teraleaf.sql.expression;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A typed expression over the columns of its operator's input.
 *
 * <p>Every conversion is explicit. The operands of a comparison or an IN have one layout, scale and
 * collation; the results of a CASE have its layout and scale. A condition has the LONG layout: zero
 * is false, NULL is unknown and all else is true.
 */
public sealed interface Expression {
  SqlType type();

  default List<Expression> children() {
    return List.of();
  }

  /** This expression with each direct child replaced. */
  default Expression mapChildren(UnaryOperator<Expression> mapper) {
    return this;
  }

  /** This expression and all below it. */
  default Stream<Expression> descendants() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(Expression::descendants));
  }

  /** Whether equal rows give equal results throughout a statement. */
  default boolean isDeterministic() {
    return !contains(part -> part instanceof Call call && !call.deterministic);
  }

  /** Whether this expression or one below it passes a test. */
  default boolean contains(Predicate<Expression> test) {
    if (test.test(this)) {
      return true;
    }
    for (Expression child : children()) {
      if (child.contains(test)) {
        return true;
      }
    }
    return false;
  }

  /** The input columns that it reads, in ascending order. */
  default List<Integer> inputColumns() {
    Set<Integer> columns = new TreeSet<>();
    addInputColumns(columns);
    return List.copyOf(columns);
  }

  private void addInputColumns(Set<Integer> columns) {
    if (this instanceof ColumnRef column) {
      columns.add(column.index);
    }
    for (Expression child : children()) {
      child.addInputColumns(columns);
    }
  }

  /** Whether it has one value for all rows of a run of its query. */
  default boolean isConstant() {
    return !contains(ColumnRef.class::isInstance) && isDeterministic();
  }

  /** Whether it is a constant that does not come from the row of an outer query either. */
  default boolean isStatementConstant() {
    return isConstant() && descendants().noneMatch(OuterRef.class::isInstance);
  }

  /** This expression with each column reference replaced. */
  default Expression mapColumns(Function<ColumnRef, Expression> mapper) {
    return this instanceof ColumnRef column
        ? mapper.apply(column)
        : mapChildren(child -> child.mapColumns(mapper));
  }

  record ColumnRef(int index, SqlType type) implements Expression {}

  record Literal(Value value, SqlType type) implements Expression {}

  /** A value given for each run of a plan: a literal of the text, a variable, the time. */
  record Parameter(int index, SqlType type) implements Expression {}

  /**
   * A column of the row for which a subquery runs: the input of the nearest Apply around it that
   * has this correlation. It is replaced by its value before the subquery is run.
   */
  record OuterRef(int correlation, int column, SqlType type) implements Expression {}

  /** The single value of an uncorrelated subquery, or NULL if it gave no row. */
  record ScalarSubquery(int index, SqlType type) implements Expression {}

  /** A function or operator, by the name of the one implementation that binding chose. */
  record Call(String function, List<Expression> arguments, SqlType type, boolean deterministic)
      implements Expression {
    @Override
    public List<Expression> children() {
      return arguments;
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new Call(function, arguments.stream().map(mapper).toList(), type, deterministic);
    }
  }

  /** A conversion as CAST does it: what does not fit gives a warning. */
  record Cast(Expression operand, SqlType type) implements Expression {
    @Override
    public List<Expression> children() {
      return List.of(operand);
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new Cast(mapper.apply(operand), type);
    }
  }

  record When(Expression condition, Expression result) {}

  /** A branch is evaluated only for the rows that take it. */
  record Case(List<When> branches, Expression otherwise, SqlType type) implements Expression {
    @Override
    public List<Expression> children() {
      return Stream.concat(
              branches.stream().flatMap(when -> Stream.of(when.condition, when.result)),
              Stream.of(otherwise))
          .toList();
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new Case(
          branches.stream()
              .map(when -> new When(mapper.apply(when.condition), mapper.apply(when.result)))
              .toList(),
          mapper.apply(otherwise),
          type);
    }
  }

  /** An expression that gives 0, 1 or NULL. */
  sealed interface Logical extends Expression {
    @Override
    default SqlType type() {
      return SqlType.BOOLEAN;
    }
  }

  record Comparison(ComparisonOperator operator, Expression left, Expression right)
      implements Logical {
    @Override
    public List<Expression> children() {
      return List.of(left, right);
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new Comparison(operator, mapper.apply(left), mapper.apply(right));
    }
  }

  record And(List<Expression> terms) implements Logical {
    @Override
    public List<Expression> children() {
      return terms;
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new And(terms.stream().map(mapper).toList());
    }
  }

  record Or(List<Expression> terms) implements Logical {
    @Override
    public List<Expression> children() {
      return terms;
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new Or(terms.stream().map(mapper).toList());
    }
  }

  record Not(Expression operand) implements Logical {
    @Override
    public List<Expression> children() {
      return List.of(operand);
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new Not(mapper.apply(operand));
    }
  }

  record IsNull(Expression operand) implements Logical {
    @Override
    public List<Expression> children() {
      return List.of(operand);
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new IsNull(mapper.apply(operand));
    }
  }

  record InList(Expression operand, List<Expression> candidates) implements Logical {
    @Override
    public List<Expression> children() {
      return Stream.concat(Stream.of(operand), candidates.stream()).toList();
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new InList(mapper.apply(operand), candidates.stream().map(mapper).toList());
    }
  }

  /** IN over the values of an uncorrelated subquery. */
  record InSubquery(Expression operand, int index) implements Logical {
    @Override
    public List<Expression> children() {
      return List.of(operand);
    }

    @Override
    public Expression mapChildren(UnaryOperator<Expression> mapper) {
      return new InSubquery(mapper.apply(operand), index);
    }
  }
}

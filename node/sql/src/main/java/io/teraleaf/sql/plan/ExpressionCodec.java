package io.teraleaf.sql.plan;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.InSubquery;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Logical;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.OuterRef;
import io.teraleaf.sql.expression.Expression.Parameter;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;
import io.teraleaf.sql.expression.Expression.When;
import io.teraleaf.sql.expression.ExpressionSizes;
import java.util.List;

/** Expressions as bytes: a letter for each, then its fields in the order of its record. */
final class ExpressionCodec {
  private ExpressionCodec() {}

  static void writeAll(ByteWriter out, List<Expression> expressions) {
    out.writeList(expressions, ExpressionCodec::write);
  }

  static void write(ByteWriter out, Expression expression) {
    out.writeByte(tag(expression));
    switch (expression) {
      case ColumnRef column -> out.writeCount(column.index());
      case Literal literal -> VectorCodec.writeValue(out, literal.value());
      case Parameter parameter -> out.writeCount(parameter.index());
      case ScalarSubquery subquery -> out.writeCount(subquery.index());
      case OuterRef _ -> throw new IllegalArgumentException("an outer column has no value");
      case Call call -> {
        out.writeString(call.function());
        writeAll(out, call.arguments());
      }
      case Cast cast -> write(out, cast.operand());
      case Case choice -> {
        out.writeList(choice.branches(), ExpressionCodec::writeBranch);
        write(out, choice.otherwise());
      }
      case Comparison comparison -> {
        out.writeString(comparison.operator().name());
        write(out, comparison.left());
        write(out, comparison.right());
      }
      case And and -> writeAll(out, and.terms());
      case Or or -> writeAll(out, or.terms());
      case Not not -> write(out, not.operand());
      case IsNull test -> write(out, test.operand());
      case InList in -> {
        write(out, in.operand());
        writeAll(out, in.candidates());
      }
      case InSubquery in -> {
        write(out, in.operand());
        out.writeCount(in.index());
      }
    }
    if (!(expression instanceof Logical)) {
      SchemaCodec.writeType(out, expression.type());
    }
    if (expression instanceof Call call) {
      out.writeBoolean(call.deterministic());
    }
  }

  private static void writeBranch(ByteWriter out, When branch) {
    write(out, branch.condition());
    write(out, branch.result());
  }

  private static char tag(Expression expression) {
    return switch (expression) {
      case ColumnRef _ -> 'c';
      case Literal _ -> 'l';
      case Parameter _ -> 'p';
      case ScalarSubquery _ -> 's';
      case OuterRef _ -> 'o';
      case Call _ -> 'f';
      case Cast _ -> 't';
      case Case _ -> 'w';
      case Comparison _ -> '=';
      case And _ -> '&';
      case Or _ -> '|';
      case Not _ -> '!';
      case IsNull _ -> 'n';
      case InList _ -> 'i';
      case InSubquery _ -> 'q';
    };
  }

  static List<Expression> readAll(ByteReader in) {
    return readAll(in, 1);
  }

  static Expression read(ByteReader in) {
    return read(in, 1);
  }

  private static List<Expression> readAll(ByteReader in, int depth) {
    return in.readList(_ -> read(in, depth));
  }

  private static Expression read(ByteReader in, int depth) {
    if (depth > ExpressionSizes.MAX_DEPTH) {
      throw new IllegalArgumentException(
          "an expression is more than " + ExpressionSizes.MAX_DEPTH + " levels deep");
    }
    int tag = in.readByte();
    int next = depth + 1;
    return switch (tag) {
      case 'c' -> new ColumnRef(in.readCount(), SchemaCodec.readType(in));
      case 'l' -> new Literal(VectorCodec.readValue(in), SchemaCodec.readType(in));
      case 'p' -> new Parameter(in.readCount(), SchemaCodec.readType(in));
      case 's' -> new ScalarSubquery(in.readCount(), SchemaCodec.readType(in));
      case 'f' ->
          new Call(in.readString(), readAll(in, next), SchemaCodec.readType(in), in.readBoolean());
      case 't' -> new Cast(read(in, next), SchemaCodec.readType(in));
      case 'w' ->
          new Case(
              in.readList(_ -> new When(read(in, next), read(in, next))),
              read(in, next),
              SchemaCodec.readType(in));
      case '=' ->
          new Comparison(
              ComparisonOperator.valueOf(in.readString()), read(in, next), read(in, next));
      case '&' -> new And(readAll(in, next));
      case '|' -> new Or(readAll(in, next));
      case '!' -> new Not(read(in, next));
      case 'n' -> new IsNull(read(in, next));
      case 'i' -> new InList(read(in, next), readAll(in, next));
      case 'q' -> new InSubquery(read(in, next), in.readCount());
      default -> throw new IllegalArgumentException("unknown expression " + tag);
    };
  }
}

package io.teraleaf.execution.function.cast;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Transcoding;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.Coercions;

/** The conversions that a declared character set or number of decimals asks for. */
public final class DeclaredValues {
  private DeclaredValues() {}

  public static void declare(FunctionTable table) {
    table.define(Coercions.NARROWED).takes(Accepts.STRING).as(DeclaredValues::narrowed);
    table
        .define(Coercions.AS_SHOWN)
        .takes(Accepts.ANY)
        .returns(SqlType.DOUBLE)
        .as(in -> in.mapToDoubles(row -> in.type(0).display().round(in.doubles(0)[row])));
  }

  private static BytesVector narrowed(Arguments in) {
    CharacterSet set = in.type(0).collation().characterSet();
    BytesVector given = in.strings(0);
    ByteWriter text = new ByteWriter();
    return in.mapToStrings((row, out) -> {
      text.truncate(0);
      Transcoding.narrow(set, given.data(), given.starts()[row], given.ends()[row], text);
      out.append(text.array(), 0, text.size());
    });
  }
}

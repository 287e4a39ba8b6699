package io.teraleaf.execution.query;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.execution.expression.CompileMode;

/** The settings of one statement. All but the memory limit change speed and never results. */
public record ExecutionOptions(
    boolean simd, CompileMode compile, long memoryLimitBytes, boolean profile) {
  public void write(ByteWriter out) {
    out.writeBoolean(simd);
    out.writeString(compile.name());
    out.writeLong(memoryLimitBytes);
    out.writeBoolean(profile);
  }

  public static ExecutionOptions read(ByteReader in) {
    return new ExecutionOptions(
        in.readBoolean(), CompileMode.valueOf(in.readString()), in.readLong(), in.readBoolean());
  }
}

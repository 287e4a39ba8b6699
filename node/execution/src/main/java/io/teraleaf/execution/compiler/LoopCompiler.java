package io.teraleaf.execution.compiler;

import io.teraleaf.sql.expression.Expression;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Makes the hidden class of a shape. */
final class LoopCompiler {
  /** HotSpot never compiles a longer method, and would run it slower than our interpreter. */
  private static final int MAX_METHOD_BYTES = 8000;

  private static final ClassDesc NAME =
      ClassDesc.of(FusedLoop.class.getPackageName(), "GeneratedLoop");
  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(
          ConstantDescs.CD_int,
          ConstantDescs.CD_Object.arrayType(),
          ConstantDescs.CD_boolean.arrayType(2),
          ConstantDescs.CD_long.arrayType(),
          ConstantDescs.CD_Object,
          ConstantDescs.CD_boolean.arrayType(),
          ConstantDescs.CD_int);

  private LoopCompiler() {}

  /** Null if the loop would be too long. */
  static @Nullable FusedLoop compile(Expression shape) {
    byte[] bytes = generate(shape);
    boolean tooLong =
        ClassFile.of().parse(bytes).methods().stream()
            .anyMatch(method ->
                method.findAttribute(Attributes.code()).orElseThrow().codeLength()
                    > MAX_METHOD_BYTES);
    if (tooLong) {
      return null;
    }
    try {
      Class<?> loaded = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      return loaded.asSubclass(FusedLoop.class).getDeclaredConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load the loop of " + shape, e);
    }
  }

  private static byte[] generate(Expression shape) {
    return ClassFile.of()
        .build(
            NAME,
            type ->
                type.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
                    .withInterfaceSymbols(ClassDesc.of(FusedLoop.class.getName()))
                    .withMethodBody(
                        ConstantDescs.INIT_NAME,
                        ConstantDescs.MTD_void,
                        ClassFile.ACC_PUBLIC,
                        code ->
                            code.aload(0)
                                .invokespecial(
                                    ConstantDescs.CD_Object,
                                    ConstantDescs.INIT_NAME,
                                    ConstantDescs.MTD_void)
                                .return_())
                    .withMethodBody(
                        "runDense",
                        RUN,
                        ClassFile.ACC_PUBLIC,
                        code -> new LoopEmitter(code, false).emitLoop(shape))
                    .withMethodBody(
                        "runNullable",
                        RUN,
                        ClassFile.ACC_PUBLIC,
                        code -> new LoopEmitter(code, true).emitLoop(shape)));
  }
}

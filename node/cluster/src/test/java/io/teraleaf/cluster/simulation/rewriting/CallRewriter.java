package io.teraleaf.cluster.simulation.rewriting;

import static io.teraleaf.cluster.simulation.rewriting.Replacements.describe;

import io.teraleaf.cluster.simulation.runtime.OrderedCollections;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandleInfo;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** Sends calls, method references and {@code new} to their {@link Replacements}. */
final class CallRewriter implements CodeTransform {
  private static final DirectMethodHandleDesc LINK_OF =
      ConstantDescs.ofCallsiteBootstrap(
          describe(OrderedCollections.class), "linkOf", ConstantDescs.CD_CallSite);

  private static final ClassDesc LOCAL_RANDOM = describe(ThreadLocalRandom.class);

  /** Among the arguments of {@link LambdaMetafactory#metafactory}. */
  private static final int IMPLEMENTATION = 1;

  @Override
  public void accept(CodeBuilder out, CodeElement element) {
    switch (element) {
      case NewObjectInstruction made -> out.new_(Replacements.ofClass(made.className().asSymbol()));
      case InvokeInstruction call -> rewrite(out, call);
      case InvokeDynamicInstruction lambda
          when lambda.bootstrapMethod().methodName().equals("metafactory") ->
          rewrite(out, lambda);
      default -> out.with(element);
    }
  }

  private static void rewrite(CodeBuilder out, InvokeInstruction call) {
    ClassDesc owner = call.owner().asSymbol();
    String name = call.name().stringValue();
    MethodTypeDesc type = call.typeSymbol();
    Optional<DirectMethodHandleDesc> replacement =
        Replacements.ofMethod(
            owner, name, type.parameterList(), call.opcode() == Opcode.INVOKESTATIC);
    if (replacement.isPresent()) {
      out.invokestatic(replacement.get().owner(), name, replacement.get().invocationType());
    } else if (name.equals(ConstantDescs.INIT_NAME)) {
      out.invokespecial(Replacements.ofClass(owner), name, type);
    } else if (owner.equals(LOCAL_RANDOM)) {
      out.invokevirtual(describe(Random.class), name, type);
    } else if (name.equals("of")
        && type.parameterCount() > 0
        && (owner.equals(ConstantDescs.CD_Set) || owner.equals(ConstantDescs.CD_Map))) {
      out.invokedynamic(DynamicCallSiteDesc.of(LINK_OF, type));
    } else {
      out.with(call);
    }
  }

  private static void rewrite(CodeBuilder out, InvokeDynamicInstruction lambda) {
    ConstantDesc[] arguments = lambda.bootstrapArgs().toArray(ConstantDesc[]::new);
    DirectMethodHandleDesc target = (DirectMethodHandleDesc) arguments[IMPLEMENTATION];
    DirectMethodHandleDesc replacement = replacementOf(target);
    arguments[IMPLEMENTATION] = replacement;
    MethodTypeDesc captured = lambda.typeSymbol();
    if (!replacement.equals(target) && captured.parameterCount() > 0) {
      // The receiver is now an argument, whose type must match exactly.
      captured = captured.changeParameterType(0, replacement.invocationType().parameterType(0));
    }
    out.invokedynamic(
        DynamicCallSiteDesc.of(
            lambda.bootstrapMethod(), lambda.name().stringValue(), captured, arguments));
  }

  private static DirectMethodHandleDesc replacementOf(DirectMethodHandleDesc target) {
    MethodTypeDesc type = MethodTypeDesc.ofDescriptor(target.lookupDescriptor());
    if (target.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
      return MethodHandleDesc.ofConstructor(
          Replacements.ofClass(target.owner()), type.parameterArray());
    }
    boolean isStatic = target.refKind() == MethodHandleInfo.REF_invokeStatic;
    return Replacements.ofMethod(
            target.owner(), target.methodName(), type.parameterList(), isStatic)
        .orElse(target);
  }
}

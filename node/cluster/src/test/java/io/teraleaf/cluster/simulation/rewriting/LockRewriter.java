package io.teraleaf.cluster.simulation.rewriting;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;

import io.teraleaf.cluster.simulation.runtime.Monitors;
import io.teraleaf.cluster.simulation.runtime.Preemption;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.regex.Pattern;

/** Replaces one method's monitors, and lets the scheduler in wherever the method takes a lock. */
final class LockRewriter implements CodeTransform {
  private static final ClassDesc MONITORS = ClassDesc.of(Monitors.class.getName());
  private static final ClassDesc PREEMPTION = ClassDesc.of(Preemption.class.getName());
  private static final MethodTypeDesc TAKES_OBJECT = MethodTypeDesc.of(CD_void, CD_Object);

  /** Not the simulation's own code, nor segments, whose caches outlast a run. */
  private static final Pattern PREEMPTED =
      Pattern.compile("io/teraleaf/(cluster/(?!simulation/)|storage/(?!segment/)).*");

  private final ClassModel type;
  private final MethodModel method;
  private final boolean preempted;
  private final boolean isSynchronized;
  private Label start;

  LockRewriter(ClassModel type, MethodModel method) {
    this.type = type;
    this.method = method;
    preempted = PREEMPTED.matcher(type.thisClass().asInternalName()).matches();
    isSynchronized = method.flags().has(AccessFlag.SYNCHRONIZED);
  }

  @Override
  public void atStart(CodeBuilder out) {
    if (isSynchronized) {
      enter(loadMonitor(out));
      start = out.newBoundLabel();
    }
  }

  @Override
  public void atEnd(CodeBuilder out) {
    if (isSynchronized) {
      Label handler = out.newBoundLabel();
      exit(loadMonitor(out)).athrow().exceptionCatchAll(start, handler, handler);
    }
  }

  @Override
  public void accept(CodeBuilder out, CodeElement element) {
    switch (element) {
      case ReturnInstruction _ when isSynchronized -> exit(loadMonitor(out)).with(element);
      case MonitorInstruction monitor when monitor.opcode() == Opcode.MONITORENTER -> enter(out);
      case MonitorInstruction _ -> exit(out);
      case InvokeInstruction call when takesLock(call) -> preempt(out).with(call);
      default -> out.with(element);
    }
  }

  private static boolean takesLock(InvokeInstruction call) {
    return call.owner().asInternalName().startsWith("java/util/concurrent/locks/")
        && call.name().equalsString("lock");
  }

  private CodeBuilder loadMonitor(CodeBuilder out) {
    return method.flags().has(AccessFlag.STATIC) ? out.ldc(type.thisClass()) : out.aload(0);
  }

  private CodeBuilder preempt(CodeBuilder out) {
    return preempted ? out.invokestatic(PREEMPTION, "point", MTD_void) : out;
  }

  private void enter(CodeBuilder out) {
    preempt(out).invokestatic(MONITORS, "enter", TAKES_OBJECT);
  }

  private static CodeBuilder exit(CodeBuilder out) {
    return out.invokestatic(MONITORS, "exit", TAKES_OBJECT);
  }
}

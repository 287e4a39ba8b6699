package io.teraleaf.cluster.simulation.rewriting;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A bug that a test can switch on in the rewritten classes, to show that the simulation finds it.
 * Each replaces the calls that some methods make to another.
 */
public enum PlantedFault {
  /** The planner takes every copy to be in sync when it picks a primary. */
  PROMOTE_A_STALE_COPY(
      "placement/(Epochs\\.next|Survey\\.(isPromotable|isSound|soundCopies))",
      "inSync",
      callInstead("copies")),

  /** A commit is acknowledged although a follower that can be promoted has not synced it. */
  ACKNOWLEDGE_WITHOUT_A_FOLLOWER("replication/Reign\\.awaitSynced", "exclude", PlantedFault::skip),

  ACKNOWLEDGE_WITHOUT_A_SYNC("log/LogFile\\.sync", "sync", PlantedFault::skip),

  /** A follower confirms records, and then drops them. */
  CONFIRM_WITHOUT_STORING(
      "replication/Inflow\\.run",
      "append",
      (out, _) ->
          out.invokeinterface(Replacements.describe(Runnable.class), "run", ConstantDescs.MTD_void)
              .pop()
              .pop()
              .pop()),
  READ_WITHOUT_A_LEASE("replication/Reign\\.isCurrent", "holdsLease", PlantedFault::answerTrue),

  /** An aggregator takes snapshots by its own clock. */
  SNAPSHOT_WITHOUT_THE_LEADER("membership/Oracle\\.snapshot", "isAlone", PlantedFault::answerTrue),

  /** A transaction in doubt is rolled back, although its home has committed it. */
  IGNORE_THE_DECISION(
      "settlement/Resolver\\.settle",
      "commitPrepared",
      (out, call) ->
          out.pop2()
              .invoke(
                  call.opcode(),
                  call.owner().asSymbol(),
                  "abort",
                  call.typeSymbol().dropParameterTypes(2, 3),
                  call.isInterface()));

  /** Takes the call's arguments from the stack, and leaves its result. */
  private interface Substitute {
    void emit(CodeBuilder out, InvokeInstruction call);
  }

  private static final ClassDesc SELF = Replacements.describe(PlantedFault.class);

  private static PlantedFault active;

  private final Pattern callers;
  private final String callee;

  @SuppressWarnings("ImmutableEnumChecker") // They have no state.
  private final Substitute substitute;

  PlantedFault(String callers, String callee, Substitute substitute) {
    this.callers = Pattern.compile(callers + "$");
    this.callee = callee;
    this.substitute = substitute;
  }

  public <T> T whileActive(Supplier<T> runs) {
    active = this;
    try {
      return runs.get();
    } finally {
      active = null;
    }
  }

  /** Called by rewritten code. */
  public static boolean isActive(String name) {
    return active != null && active.name().equals(name);
  }

  /**
   * @param method as {@code io/teraleaf/storage/log/Log.sync}
   */
  static CodeTransform plantIn(String method) {
    return Arrays.stream(values())
        .filter(fault -> fault.callers.matcher(method).find())
        .map(PlantedFault::transform)
        .reduce(CodeTransform.ACCEPT_ALL, CodeTransform::andThen);
  }

  private CodeTransform transform() {
    return (out, element) -> {
      if (element instanceof InvokeInstruction call && call.name().equalsString(callee)) {
        out.loadConstant(name())
            .invokestatic(
                SELF,
                "isActive",
                MethodTypeDesc.of(ConstantDescs.CD_boolean, ConstantDescs.CD_String))
            .ifThenElse(planted -> substitute.emit(planted, call), sound -> sound.with(call));
      } else {
        out.with(element);
      }
    };
  }

  private static Substitute callInstead(String other) {
    return (out, call) ->
        out.invoke(
            call.opcode(), call.owner().asSymbol(), other, call.typeSymbol(), call.isInterface());
  }

  /** For instance methods whose arguments take one slot each. */
  private static void skip(CodeBuilder out, InvokeInstruction call) {
    for (int slot = 0; slot <= call.typeSymbol().parameterCount(); slot++) {
      out.pop();
    }
  }

  private static void answerTrue(CodeBuilder out, InvokeInstruction call) {
    skip(out, call);
    out.iconst_1();
  }
}

package io.teraleaf.execution.compiler;

import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.execution.interpreter.Constant;
import io.teraleaf.execution.interpreter.Interpreter;
import io.teraleaf.execution.interpreter.Node;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates the expressions of one node. Safe for use by many threads. */
public final class ExpressionEngine {
  private final LoopCache loops;

  public ExpressionEngine() {
    this(task -> Thread.ofPlatform().name("expression-compiler").daemon().start(task));
  }

  ExpressionEngine(java.util.concurrent.Executor background) {
    loops = new LoopCache(background);
  }

  /** An evaluator for one thread. */
  public Evaluator prepare(Expression expression, EvaluationContext context) {
    return new Prepared(expression, context);
  }

  /** The value of an expression that reads no column. */
  public Value constant(Expression expression, EvaluationContext context) {
    if (Traits.isConstant(expression)) {
      return Constant.use(expression, context);
    }
    return Interpreter.evaluateOnce(expression, new Workspace(context, context.warnings()));
  }

  /** How many expressions have been compiled since the node started. */
  public long compiledCount() {
    return loops.compiledCount();
  }

  private final class Prepared implements Evaluator {
    private final Expression expression;
    private final Workspace workspace;
    private final List<FusedNode> fused = new ArrayList<>();
    private @Nullable Node root;

    Prepared(Expression expression, EvaluationContext context) {
      this.expression = expression;
      workspace = new Workspace(context, context.warnings());
    }

    @Override
    public ColumnVector evaluate(Batch batch) {
      if (batch.size() == 0) {
        return ColumnVector.of(expression.type().layout(), List.of());
      }
      if (root == null) {
        boolean compiles = workspace.context().compileMode() != CompileMode.NEVER;
        root =
            new Interpreter(workspace, compiles ? this::fuse : Interpreter.Accelerator.NONE)
                .build(expression);
      }
      workspace.releaseBatch();
      return root.evaluate(batch);
    }

    @Override
    public boolean isCompiled() {
      return fused.stream().anyMatch(FusedNode::hasRunCompiled);
    }

    private @Nullable Node fuse(Expression part, Interpreter interpreter) {
      Fusion fusion = Fusion.of(part);
      if (fusion == null) {
        return null;
      }
      FusedNode node = new FusedNode(fusion, loops.entry(fusion.shape()), interpreter);
      fused.add(node);
      return node;
    }
  }
}

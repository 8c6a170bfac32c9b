package dev.tidemark.flink.runner.stage;

import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.NodeVisitor;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.WindowNode;

/** Makes the Flink operator for each stage of a plan. */
public final class StageOperators implements NodeVisitor<StageOperator> {
  private final Routes routes;
  private final int stream;

  private StageOperators(Routes routes, int stream) {
    this.routes = routes;
    this.stream = stream;
  }

  public static StageOperator of(Routes routes, int stream) {
    return routes.node(stream).accept(new StageOperators(routes, stream));
  }

  @Override
  public StageOperator visitStateless(StatelessNode stateless) {
    return new StatelessStageOperator(routes, stream);
  }

  @Override
  public StageOperator visitUnnest(Node.Unnest unnest) {
    return new UnnestStageOperator(routes, stream);
  }

  @Override
  public StageOperator visitDedup(Node.Dedup dedup) {
    return new DedupOperator(routes, stream, dedup.rule());
  }

  @Override
  public StageOperator visitReorder(Node.Reorder reorder) {
    return new ReorderOperator(routes, stream);
  }

  @Override
  public StageOperator visitJoin(Node.Join join) {
    return new JoinOperator(routes, stream, join.rule());
  }

  @Override
  public StageOperator visitWindow(WindowNode window) {
    if (window.hasKeyWatermarks()) {
      return new PerKeyOperator(routes, stream, window);
    }
    return window.windows() instanceof Windows.Session
        ? new SessionOperator(routes, stream, window)
        : new SliceOperator(routes, stream, window);
  }

  @Override
  public StageOperator visitKeyed(KeyedNode keyed) {
    return new HostOperator(routes, stream);
  }

  @Override
  public StageOperator visitJudge(Node.Judge judge) {
    throw new IllegalArgumentException("watching a stream needs the embedded engine");
  }

  @Override
  public StageOperator visitKeyedProcess(Node.KeyedProcess<?, ?, ?> process) {
    throw new IllegalArgumentException("the Java API needs the embedded engine");
  }

  @Override
  public StageOperator visitInput(Node.Input input) {
    throw new IllegalArgumentException("an input becomes a source, not a stage");
  }

  @Override
  public StageOperator visitOutput(Node.Output output) {
    throw new IllegalArgumentException("an output becomes a table, not a stage");
  }
}

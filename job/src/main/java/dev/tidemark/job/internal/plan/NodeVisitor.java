package dev.tidemark.job.internal.plan;

/** Does something for each kind of {@link Node}, so that a forgotten kind does not compile. */
public interface NodeVisitor<R> {
  R visitInput(Node.Input input);

  R visitStateless(StatelessNode stateless);

  R visitDedup(Node.Dedup dedup);

  R visitReorder(Node.Reorder reorder);

  R visitJudge(Node.Judge judge);

  R visitJoin(Node.Join join);

  R visitWindow(WindowNode window);

  R visitKeyedProcess(Node.KeyedProcess<?, ?, ?> process);

  R visitUnnest(Node.Unnest unnest);

  R visitKeyed(KeyedNode keyed);

  R visitOutput(Node.Output output);
}

package dev.tidemark.engine.internal.stage;

import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.expr.UnreadableRowException;
import dev.tidemark.job.internal.plan.KeyedNode;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.NodeVisitor;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.StatelessNode;
import dev.tidemark.job.internal.plan.StatelessOperator;
import dev.tidemark.job.internal.plan.UnnestOperator;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.RowLateness;
import dev.tidemark.job.internal.rules.SessionRule;
import dev.tidemark.job.internal.rules.WindowGrid;
import dev.tidemark.job.internal.rules.WindowLateness;

/**
 * Tells from a row alone the watermark at which a job would lose it. That is exact except before a
 * session, a de-duplication or a join with a table, where other rows may put it later. One thread
 * owns it.
 */
public interface Deadlines {
  /** For a row that no stage could lose. */
  long NONE = Long.MAX_VALUE;

  long of(Batch batch, int row);

  /** For the rows of that node. */
  static Deadlines of(Plan plan, Node stream) {
    Deadlines[] readers =
        plan.readersOf(stream).stream()
            .map(reader -> reader.node().accept(new AtReader(plan, reader.port())))
            .toArray(Deadlines[]::new);
    return readers.length == 1
        ? readers[0]
        : (batch, row) -> {
          long earliest = NONE;
          for (Deadlines reader : readers) {
            earliest = Math.min(earliest, reader.of(batch, row));
          }
          return earliest;
        };
  }

  /** Whether {@link #of} is exact for every row of that plan. */
  static boolean areExact(Plan plan) {
    return plan.steps().stream()
        .noneMatch(
            step ->
                step instanceof Node.Dedup
                    || step instanceof KeyedNode.TableJoin
                    || (step instanceof KeyedNode.FirstRow first && !first.byEventTime())
                    || (step instanceof WindowNode window
                        && window.windows() instanceof Windows.Session));
  }

  /** The deadlines of the rows that a node takes at one port. */
  record AtReader(Plan plan, int port) implements NodeVisitor<Deadlines> {
    private static final Deadlines ONCE_BEHIND =
        (batch, row) -> RowLateness.deadlineOf(batch.time(row));

    @Override
    public Deadlines visitInput(Node.Input input) {
      throw new IllegalArgumentException("an input reads no stream");
    }

    @Override
    public Deadlines visitStateless(StatelessNode stateless) {
      StatelessOperator operator = stateless.newOperator();
      Deadlines after = Deadlines.of(plan, stateless);
      Selection rows = new Selection();
      return (batch, row) -> {
        Batch result;
        try {
          result = operator.apply(port, batch, rows.setRow(row));
        } catch (UnreadableRowException e) {
          return NONE; // The stage itself will set the row aside.
        }
        return rows.isEmpty()
            ? NONE
            : stateless.clockChange().inputWatermarkFor(after.of(result, row));
      };
    }

    @Override
    public Deadlines visitWindow(WindowNode window) {
      WindowLateness lateness = window.lateness();
      SessionRule sessions = new SessionRule(window.windows().span().toMillis());
      WindowGrid grid = window.newGrid().orElse(null);
      return grid == null
          ? (batch, row) -> lateness.deadlineOf(sessions.endOf(batch.time(row)))
          : (batch, row) -> lateness.deadlineOf(grid.lastEndFor(grid.clamp(batch.time(row))));
    }

    @Override
    public Deadlines visitUnnest(Node.Unnest unnest) {
      UnnestOperator operator = unnest.newOperator();
      Deadlines after = Deadlines.of(plan, unnest);
      return (batch, row) -> {
        Batch repeats = operator.apply(batch, row);
        long earliest = NONE;
        for (int repeat = 0; repeat < repeats.size(); repeat++) {
          earliest = Math.min(earliest, after.of(repeats, repeat));
        }
        return earliest;
      };
    }

    @Override
    public Deadlines visitDedup(Node.Dedup dedup) {
      return ONCE_BEHIND;
    }

    @Override
    public Deadlines visitReorder(Node.Reorder reorder) {
      return ONCE_BEHIND;
    }

    @Override
    public Deadlines visitKeyed(KeyedNode keyed) {
      if (keyed.findsRowsLate(port)) {
        return ONCE_BEHIND;
      }
      if (keyed instanceof KeyedNode.FirstRow) {
        return Deadlines.of(plan, keyed);
      }
      // The deadlines of a left row's pairs depend on the table.
      return keyed instanceof KeyedNode.TableJoin && port == 0 ? ONCE_BEHIND : (batch, row) -> NONE;
    }

    @Override
    public Deadlines visitJudge(Node.Judge judge) {
      return ONCE_BEHIND;
    }

    @Override
    public Deadlines visitJoin(Node.Join join) {
      return ONCE_BEHIND;
    }

    @Override
    public Deadlines visitKeyedProcess(Node.KeyedProcess<?, ?, ?> process) {
      return ONCE_BEHIND;
    }

    @Override
    public Deadlines visitOutput(Node.Output output) {
      return (batch, row) -> NONE;
    }
  }
}

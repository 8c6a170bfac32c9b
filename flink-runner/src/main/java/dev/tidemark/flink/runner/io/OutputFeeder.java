package dev.tidemark.flink.runner.io;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.state.RowFormat;
import dev.tidemark.engine.internal.window.WindowResults;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.expr.Projector;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.WindowNode;
import org.jspecify.annotations.Nullable;

/** Turns the elements for one of the plan's outputs back into rows, and gives those to a sink. */
final class OutputFeeder {
  private final int index;
  private final Projector projector;
  private final Sink sink;
  private final Selection onlyRow = new Selection().setRow(0);

  /** Null unless the output reads a window. */
  private final @Nullable WindowResults results;

  private final Batch batch;
  private final RowFormat format;

  OutputFeeder(Node.Output output, Sink sink) {
    this.sink = sink;
    index = output.index();
    projector = output.newProjector();
    if (output.input() instanceof WindowNode window) {
      results = new WindowResults(window);
      batch = results.batch();
      format = RowFormat.ofKeysAndAggregates(window);
    } else {
      results = null;
      batch = new Batch(output.input().schema());
      format = RowFormat.of(batch.schema());
    }
  }

  void write(Element.Result result) {
    batch.clear();
    batch.setEarly(result.isEarly());
    int row = requireNonNull(results).add(result.start(), result.end(), result.change());
    result.rowValues().copyTo(format, batch, row);
    sink.write(index, projector.apply(batch, onlyRow), onlyRow);
  }

  void write(Element.Row row) {
    row.rowValues().unpack(row.time(), format, batch);
    batch.setChange(0, row.change());
    batch.setEarly(row.isEarly());
    sink.write(index, projector.apply(batch, onlyRow), onlyRow);
  }
}

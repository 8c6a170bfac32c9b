package dev.tidemark.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.core.Watermark;
import dev.tidemark.engine.internal.checkpoint.JobHistory;
import dev.tidemark.engine.internal.state.AggregateHistory;
import dev.tidemark.job.TransactionalSink;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.WindowNode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The sink of a typed job. It calls the user's callbacks, and its position in a checkpoint is the
 * text that the user gave.
 */
final class CallbackSink implements Sink {
  private final List<TypedInput<?>> inputs;

  /** By the indexes of the plan's outputs. */
  private final List<ObjIntConsumer<Batch>> outputs;

  private final Consumer<? super Watermark> onWatermark;
  private final @Nullable TransactionalSink transactions;

  /** By output, a column that is null in the results that cannot be handed on. */
  private final int[] requiredColumns;

  private String position = "";
  private @Nullable String resumedFrom;

  CallbackSink(
      List<TypedInput<?>> inputs,
      List<ObjIntConsumer<Batch>> outputs,
      Consumer<? super Watermark> onWatermark,
      @Nullable TransactionalSink transactions) {
    this.inputs = inputs;
    this.outputs = outputs;
    this.onWatermark = onWatermark;
    this.transactions = transactions;
    requiredColumns = new int[outputs.size()];
    Arrays.fill(requiredColumns, Schema.ABSENT);
  }

  /** A window that has missed rows has empty aggregates, which only an Optional could show. */
  void withholdIncomplete(Plan plan, JobHistory history) {
    for (Node.Output output : plan.outputs()) {
      AggregateHistory changes = history.aggregates().get(output.input().id());
      if (changes != null && output.input() instanceof WindowNode window) {
        for (int index = 0; index < changes.current().size(); index++) {
          if (!changes.current().get(index).isOptional()) {
            requiredColumns[output.index()] = window.firstAggregateColumn() + index;
          }
        }
      }
    }
  }

  @Override
  public void write(int output, Batch batch, Selection rows) {
    int required = requiredColumns[output];
    for (int i = 0; i < rows.size(); i++) {
      if (required == Schema.ABSENT || !batch.vector(required).isNull(rows.row(i))) {
        outputs.get(output).accept(batch, rows.row(i));
      }
    }
  }

  @Override
  public void setAside(SetAsideRow row) {
    for (TypedInput<?> input : inputs) {
      if (input.spec().name().equals(row.input())) {
        input.setAside(row);
      }
    }
  }

  @Override
  public boolean needsEveryWatermark() {
    return true;
  }

  @Override
  public void watermark(long rows, long watermark) {
    onWatermark.accept(Watermark.of(watermark));
  }

  @Override
  public void start(byte @Nullable [] saved) {
    resumedFrom = saved == null ? null : new String(saved, UTF_8);
  }

  /** With transactions, a new job takes a checkpoint before the user has given a position. */
  Optional<String> resumedFrom() {
    return Optional.ofNullable(resumedFrom).filter(text -> transactions == null || !text.isEmpty());
  }

  void setPosition(String text) {
    position = text;
  }

  @Override
  public byte[] position() {
    return position.getBytes(UTF_8);
  }

  @Override
  public @Nullable TransactionalSink transactions() {
    return transactions;
  }
}

package dev.tidemark.job.internal.connect;

import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.SetAsideReason;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.LongVector;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.Type;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.setting.Placeholders;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.job.internal.setting.SettingNames;
import java.util.function.Supplier;

/**
 * A row for the side output. It refers to its batch, so it is valid only during the call that
 * passes it, and costs little unless someone asks for its text.
 *
 * @param input the name of the input that it came from; empty for a stage's result
 * @param stage the name of the stage that turned it down; empty if it reached none
 * @param number the row's place among its input's data rows, from 1; 0 for a stage's result
 * @param watermark the one it was judged against; {@code Long.MIN_VALUE} if there was none yet
 * @param cause puts the reason in plain words
 */
public record SetAsideRow(
    String input,
    String stage,
    long number,
    SetAsideReason reason,
    long watermark,
    Supplier<String> cause,
    PartitionTable partitions,
    EventBatch batch,
    int index) {
  /** Follows the cause where one branch missed a row that another took. */
  public static final String COUNTED_ELSEWHERE = "; it is counted in another stage";

  /**
   * A row of a job with one input and one window.
   *
   * @param bound what it ran into: the time at which its window closed, or for a future row the
   *     clock
   */
  public SetAsideRow(
      long number,
      SetAsideReason reason,
      long watermark,
      long bound,
      PartitionTable partitions,
      EventBatch batch,
      int index) {
    this(
        "",
        "",
        number,
        reason,
        watermark,
        () -> usualCause(reason, bound, batch, index),
        partitions,
        batch,
        index);
  }

  /**
   * A row that a stage made or held, and on which an expression of that stage then failed. It met
   * no watermark.
   */
  public static SetAsideRow ofResult(String stage, String problem, String record) {
    EventBatch batch = new EventBatch(Schema.EMPTY);
    batch.setTime(batch.startRow(), TimeBase.NO_EVENT_TIME);
    batch.records().text().append(record);
    batch.records().set(0, 0, 0, batch.records().text().length());
    batch.endRow(EventBatch.Kind.EVENT);
    String cause = "a result in " + Texts.quote(stage) + ": " + problem;
    return new SetAsideRow(
        "",
        stage,
        0,
        SetAsideReason.MALFORMED,
        Long.MIN_VALUE,
        () -> cause,
        new PartitionTable(),
        batch,
        0);
  }

  /** The error with which a strict run ends at a malformed row, whose detail is given. */
  public static TidemarkException strictFailure(String detail) {
    return new TidemarkException(
        detail + "; mend the row, or leave out " + Setting.STRICT + " to set such rows aside");
  }

  /** The same for a row {@link #ofResult}, which no line of an input shows. */
  public TidemarkException strictResultFailure() {
    return new TidemarkException(
        detail()
            + " (for "
            + Placeholders.escape(record())
            + "); guard the expression, or leave out "
            + Setting.STRICT
            + " to set such results aside");
  }

  /** Why a window, the future guard or a reader sets a row aside. */
  public static String usualCause(SetAsideReason reason, long bound, EventBatch batch, int row) {
    return switch (reason) {
      case LATE, PARTIAL -> windowCause(reason, bound, false);
      case FUTURE ->
          bound == Long.MIN_VALUE
              ? "far ahead of the rows that follow it"
              : Durations.formatInTwoUnits(Saturating.subtract(batch.time(row), bound))
                  + " ahead of the clock";
      case MALFORMED -> batch.problem(row);
    };
  }

  /**
   * Why a row is late or partial at a window stage.
   *
   * @param isByKey whether only the key's own watermark has reached {@code closedAt}
   */
  public static String windowCause(SetAsideReason reason, long closedAt, boolean isByKey) {
    String watermark = isByKey ? "its key's own watermark" : "the watermark";
    return reason == SetAsideReason.LATE
        ? "its window closed when " + watermark + " reached " + Texts.time(closedAt)
        : "some of its windows had closed; it is counted in the others";
  }

  /** The columns of the side output, as {@link #appendTo} fills them. */
  public static Schema schema() {
    return Schema.of(
        Column.nullable("row", Type.BIGINT),
        Column.notNull("reason", Type.STRING),
        Column.notNull("partition", Type.STRING),
        Column.nullable("event_time", Type.INSTANT),
        Column.nullable("watermark", Type.INSTANT),
        Column.notNull("detail", Type.STRING),
        Column.notNull("record", Type.STRING),
        Column.notNull("input", Type.STRING),
        Column.notNull("stage", Type.STRING));
  }

  /** Adds this row to a batch of the side output's {@link #schema}. */
  public void appendTo(Batch sideOutput, SettingNames settingNames) {
    int row = sideOutput.addRow(time());
    setIfKnown(sideOutput.longs(0), row, number > 0, number);
    sideOutput.texts(1).set(row, reason.label());
    sideOutput.texts(2).set(row, partition());
    setIfKnown(sideOutput.longs(3), row, isReadable() && TimeBase.isReal(time()), time());
    setIfKnown(sideOutput.longs(4), row, TimeBase.isReal(watermark), watermark);
    sideOutput.texts(5).set(row, settingNames.spell(detail()));
    sideOutput.texts(6).set(row, record());
    sideOutput.texts(7).set(row, input);
    sideOutput.texts(8).set(row, stage);
  }

  private static void setIfKnown(LongVector column, int row, boolean isKnown, long value) {
    if (isKnown) {
      column.set(row, value);
    } else {
      column.setNull(row);
    }
  }

  public boolean isReadable() {
    return reason != SetAsideReason.MALFORMED;
  }

  public long time() {
    return batch.time(index);
  }

  public String partition() {
    return isReadable() ? partitions.name(batch.partition(index)) : "";
  }

  public String record() {
    return batch.records().record(index);
  }

  /** The place and the cause in plain words. */
  public String detail() {
    String place = batch.records().place(index);
    return place.isEmpty() ? cause.get() : place + ": " + cause.get();
  }

  /** The same, after the input's name if the user gave it one. */
  public String detailWithInput() {
    return (input.isEmpty() || input.equals("input") ? "" : input + " ") + detail();
  }

  /** Why a stage that takes nothing below its watermark sets a row aside. */
  public static String behindCause(String stageKind, long watermark, long time) {
    return "it came "
        + Durations.formatInTwoUnits(Saturating.subtract(watermark, time))
        + " behind the watermark of the "
        + stageKind
        + " stage";
  }
}

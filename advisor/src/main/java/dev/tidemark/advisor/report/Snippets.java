package dev.tidemark.advisor.report;

import static dev.tidemark.advisor.report.TimeExpressions.identifier;
import static dev.tidemark.advisor.report.TimeExpressions.literal;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.advisor.Advice;
import dev.tidemark.advisor.DelayChoice;
import dev.tidemark.advisor.Question;
import dev.tidemark.advisor.engines.PeerEngine;
import dev.tidemark.advisor.engines.PeerJob;
import dev.tidemark.core.internal.Durations;
import dev.tidemark.core.internal.Saturating;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.TimeColumn;
import dev.tidemark.job.internal.setting.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The recommended delay as text to paste into each engine. Each engine's delay is found under that
 * engine's own rule for late rows.
 */
public final class Snippets extends SnippetSource {
  private static final Windows USUAL_WINDOWS = Windows.tumbling(Duration.ofMinutes(1));
  private static final Set<String> PARTITION_OPTIONS =
      Set.of(Setting.PARTITION.flag(), Setting.PARTITIONS.flag());

  /**
   * The user's own call, as far as {@code tidemark run} needs it.
   *
   * @param options each option with its value, if it has one; none for the window or the watermark
   */
  public record Call(List<String> inputs, List<List<String>> options, TimeColumn time) {}

  private final Advice advice;
  private final Question question;
  private final Call call;
  private final List<String> pieces;
  private final TimeExpressions time;
  private final long lateness;

  public Snippets(Advice advice, Call call) {
    this(advice, call, List.of());
  }

  private Snippets(Advice advice, Call call, List<String> pieces) {
    this.advice = advice;
    this.question = advice.question();
    this.call = call;
    this.pieces = pieces;
    time = new TimeExpressions(call.time());
    lateness = question.lateness().toMillis();
  }

  @Override
  Snippets leading() {
    return advice
        .mended()
        .map(mended -> new Snippets(mended.advice(), call, mended.pieces()))
        .orElse(this);
  }

  @Override
  List<Snippet> all() {
    List<Snippet> snippets = new ArrayList<>();
    snippets.add(tidemark("Tidemark", true));
    if (question.partitioning() == Question.Partitioning.COLUMN && call.inputs().size() == 1) {
      snippets.add(tidemark("Tidemark with one watermark", false));
    }
    snippets.addAll(List.of(flinkDataStream(), flinkSql(), spark(), kafkaStreams()));
    return snippets;
  }

  private DelayChoice choiceFor(PeerEngine engine) {
    return requireNonNull(advice.byEngine().get(engine));
  }

  private Snippet tidemark(String name, boolean keepsPartitions) {
    List<String> words = new ArrayList<>(pieces.isEmpty() ? call.inputs() : List.of("-"));
    call.options().stream()
        .filter(
            option ->
                (keepsPartitions && pieces.isEmpty()) || !PARTITION_OPTIONS.contains(option.get(0)))
        .forEach(words::addAll);
    if (question.maxFuture() != null) {
      words.addAll(
          List.of(Setting.MAX_FUTURE.flag(), Durations.format(question.maxFuture().toMillis())));
    }
    words.addAll(
        List.of(
            Setting.WINDOW.flag(),
            requireNonNullElse(question.windows(), USUAL_WINDOWS).toString()));
    if (keepsPartitions) {
      advice
          .idleTimeout()
          .ifPresent(
              idle ->
                  words.addAll(List.of(Setting.IDLE.flag(), Durations.format(idle.toMillis()))));
    }
    String before =
        (pieces.isEmpty() ? "" : "cat " + forShell(pieces) + " | ")
            + "tidemark run "
            + forShell(words)
            + " "
            + Setting.DELAY.flag()
            + " ";
    DelayChoice choice = keepsPartitions ? choiceFor(PeerEngine.FLINK) : advice.oneWatermark();
    return new Snippet(name, before, DelaySyntax.TIDEMARK, "", choice, 0);
  }

  private static String forShell(List<String> words) {
    return words.stream()
        .map(
            word -> word.matches("[\\w./:,=@%+-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }

  /** The other engines have no future guard. */
  private String guardComment(String mark) {
    return question.maxFuture() == null
        ? ""
        : mark
            + " First filter out the rows that are over "
            + Durations.format(question.maxFuture().toMillis())
            + " ahead.\n";
  }

  private Snippet flinkDataStream() {
    String before =
        guardComment("//")
            + (question.isPartitioned()
                ? "// Give it to fromSource, so that each partition has its own watermark.\n"
                : "")
            + (lateness == 0
                ? ""
                : "// The window needs .allowedLateness(" + DelaySyntax.JAVA.of(lateness) + ").\n")
            + "WatermarkStrategy.<Row>forBoundedOutOfOrderness(";
    String after =
        ")\n    .withTimestampAssigner((row, recordTimestamp) -> "
            + time.ofFlinkRow()
            + ")"
            + advice
                .idleTimeout()
                .map(idle -> "\n    .withIdleness(" + DelaySyntax.JAVA.of(idle.toMillis()) + ")")
                .orElse("");
    return new Snippet(
        "Flink DataStream", before, DelaySyntax.JAVA, after, choiceFor(PeerEngine.FLINK), 0);
  }

  private Snippet flinkSql() {
    String name = identifier(time.timestampName());
    String column =
        time.isRecordTimestamp()
            ? name + " TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',\n"
            : time.isPlainTimestamp() ? "" : name + " AS " + time.inFlinkSql() + ",\n";
    String before =
        guardComment("--")
            + advice
                .idleTimeout()
                .map(
                    idle ->
                        "-- Before the query: SET 'table.exec.source.idle-timeout' = '"
                            + idle.toSeconds()
                            + " s';\n")
                .orElse("")
            + latenessComment("--")
            + column
            + "WATERMARK FOR "
            + name
            + " AS "
            + name
            + " - ";
    DelayChoice flink = choiceFor(PeerEngine.FLINK);
    DelayChoice choice =
        new DelayChoice(
            Saturating.add(flink.delayMillis(), lateness), flink.curve().later(lateness));
    return new Snippet("Flink SQL", before, DelaySyntax.SQL, "", choice, lateness);
  }

  private String latenessComment(String mark) {
    return lateness == 0
        ? ""
        : mark + " There is no allowed lateness here, so the delay makes up for it.\n";
  }

  private Snippet spark() {
    PeerJob peer = question.peer();
    String batches =
        peer != null && peer.engine() == PeerEngine.SPARK
            ? "batches of " + Texts.count(peer.batchRows(), "row")
            : "batches of one row, the worst case";
    String name = literal(time.timestampName());
    String before =
        "// For "
            + batches
            + ".\n"
            + guardComment("//")
            + latenessComment("//")
            + (time.isPlainTimestamp()
                ? ""
                : ".withColumn(" + name + ", expr(" + literal(time.inSparkSql()) + "))\n")
            + ".withWatermark("
            + name
            + ", \"";
    return new Snippet(
        "Spark", before, DelaySyntax.SPARK, "\")", choiceFor(PeerEngine.SPARK), lateness);
  }

  private Snippet kafkaStreams() {
    Windows windows = requireNonNullElse(question.windows(), USUAL_WINDOWS);
    String before =
        guardComment("//")
            + (question.isPartitioned()
                ? "// For a stream that is not repartitioned before the window.\n"
                : "")
            + latenessComment("//");
    String span = DelaySyntax.JAVA.of(windows.span().toMillis());
    String after = ")";
    if (windows instanceof Windows.Fixed fixed) {
      before += "TimeWindows.ofSizeAndGrace(" + span + ", ";
      after +=
          fixed.slide().equals(fixed.size())
              ? ""
              : ".advanceBy(" + DelaySyntax.JAVA.of(fixed.slide().toMillis()) + ")";
    } else if (windows instanceof Windows.Session) {
      before += "SessionWindows.ofInactivityGapAndGrace(" + span + ", ";
    } else {
      String kind =
          windows instanceof Windows.Calendar
              ? "calendar windows"
              : "windows with an offset or a zone";
      before += "// It has no " + kind + ". The grace period for windows of your own:\n";
      after = "";
    }
    return new Snippet(
        "Kafka Streams",
        before,
        DelaySyntax.JAVA,
        after,
        choiceFor(PeerEngine.KAFKA_STREAMS),
        lateness);
  }
}

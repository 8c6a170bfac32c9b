package dev.tidemark.engine.internal.change;

import dev.tidemark.engine.internal.checkpoint.JoinColumns;
import dev.tidemark.engine.internal.checkpoint.ScriptNotes;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.plan.TimeBase;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Judges what a change does to the rows that stages held at the checkpoint. */
final class HeldRows {
  private static final String COLUMNS = "stored-columns";

  private final SavedJob saved;
  private final StageMatches matches;
  private final boolean canConvert;

  /**
   * @param canConvert whether the runner can give held rows other columns
   */
  HeldRows(SavedJob saved, StageMatches matches, boolean canConvert) {
    this.saved = saved;
    this.matches = matches;
    this.canConvert = canConvert;
  }

  /**
   * The columns that a stage's rows were saved with, if the rows must be converted.
   *
   * @throws Refusal if they cannot be
   */
  Optional<List<String>> columnsToConvert(DescribedStage origin, DescribedStage stage) {
    List<String> savedByJoin = origin.note(ScriptNotes.JOIN_COLUMNS);
    if (canConvert && JoinColumns.canConvert(savedByJoin, columnsOf(stage))) {
      return savedByJoin.equals(columnsOf(stage)) ? Optional.empty() : Optional.of(savedByJoin);
    }
    if (stage.isWindow() || origin.get(COLUMNS).equals(stage.get(COLUMNS))) {
      return Optional.empty();
    }
    boolean hasSameSides =
        stage.kind().equals("join") && origin.get("from").equals(stage.get("from"));
    boolean isOfScript = !stage.note(ScriptNotes.KEY).isEmpty();
    if (canConvert && !isOfScript && (hasSameSides || stage.kind().equals("reorder"))) {
      return Optional.of(origin.get(COLUMNS));
    }
    if (holdsChangedRows(origin, stage)) {
      throw new Refusal(
          "%s holds rows with the columns %s, and this job needs %s"
              .formatted(
                  origin,
                  String.join(", ", origin.get(COLUMNS)),
                  String.join(", ", stage.get(COLUMNS))),
          "leave that stage its columns, and compute the rest in new stages beside it");
    }
    return Optional.empty();
  }

  /** In the same form as those {@linkplain #columnsToConvert to convert}. */
  static List<String> columnsOf(DescribedStage stage) {
    List<String> ofJoin = stage.note(ScriptNotes.JOIN_COLUMNS);
    return ofJoin.isEmpty() ? stage.get(COLUMNS) : ofJoin;
  }

  private boolean holdsChangedRows(DescribedStage origin, DescribedStage stage) {
    if (stage.get("first-by").contains("arrival")) {
      return false;
    }
    SavedJob.Figures figures = saved.figuresOf(origin.id());
    List<String> table = origin.note(ScriptNotes.TABLE_COLUMNS);
    // Once its table is whole, a join with a table holds no other rows.
    boolean holdsOnlySameTable =
        !table.isEmpty()
            && table.equals(stage.note(ScriptNotes.TABLE_COLUMNS))
            && figures.watermark() >= TimeBase.NO_EVENT_TIME;
    return figures.entries() > 0 && !holdsOnlySameTable;
  }

  /** Whether rows that were on their way to the stage will now not reach it, or reach it twice. */
  boolean areRerouted(DescribedStage origin, DescribedStage stage) {
    Set<String> before = holdersBefore(origin, Optional::of);
    Set<String> after = holdersBefore(stage, each -> matches.originOf(each.id()));
    return Stream.concat(before.stream(), after.stream())
        .filter(holder -> before.contains(holder) != after.contains(holder))
        .anyMatch(holder -> saved.figuresOf(holder).entries() > 0);
  }

  private Set<String> holdersBefore(
      DescribedStage stage, Function<DescribedStage, Optional<DescribedStage>> origins) {
    Set<String> holders = new HashSet<>();
    for (DescribedStage from : stage.from()) {
      if (from.passesRowsOn()) {
        holders.addAll(holdersBefore(from, origins));
        origins
            .apply(from)
            .filter(DescribedStage::delaysRows)
            .ifPresent(origin -> holders.add(origin.id()));
      }
    }
    return holders;
  }

  /** What is lost with a dropped stage, as the end of a phrase about it. */
  String lostWith(DescribedStage dropped) {
    long entries = dropped.isStateless() ? 0 : saved.figuresOf(dropped.id()).entries();
    if (entries == 0) {
      return "";
    }
    if (dropped.isWindow()) {
      return ", with its open windows (%s); their rows stay counted in the ledger, but give no more results"
          .formatted(Texts.count(entries, "partial result"));
    }
    if (dropped.kind().equals("dedup") && !dropped.delaysRows()) {
      return ", with the " + Texts.count(entries, "key") + " that it remembered";
    }
    return ", with the %s that it held; the ledger has such rows as counted, but they go no further"
        .formatted(Texts.count(entries, "row"));
  }
}

package dev.tidemark.flink.runner.ledger;

import dev.tidemark.core.Watermark;
import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.RunReport;
import dev.tidemark.engine.internal.stage.StageReport;
import dev.tidemark.flink.runner.wire.BudgetReport;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Failures;
import dev.tidemark.flink.runner.wire.Figures;
import dev.tidemark.flink.runner.wire.Figures.Standing;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.job.StageStatus;
import dev.tidemark.job.internal.Stored;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.plan.InputSpec;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.ClockChange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/** The figures of all subtasks, added up. */
public final class Account {
  private static final int MOST_WARNINGS = 20;

  /** Version 1 has no gaps, and versions 1 and 2 have no reports on budgets. */
  private static final int VERSION = 3;

  private final Routes routes;
  private final List<Figures> totals = new ArrayList<>();
  private final List<NavigableMap<Integer, Standing>> standings = new ArrayList<>();
  private final List<NavigableMap<Integer, BudgetReport>> budgets = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> malformed = new ArrayList<>();
  private final Map<String, List<String>> gapsBySource = new TreeMap<>();
  private long resumedAtRow;

  Account(Routes routes) {
    this(routes, routes.streams());
  }

  private Account(Routes routes, int streams) {
    this.routes = routes;
    for (int stream = 0; stream < streams; stream++) {
      totals.add(new Figures());
      standings.add(new TreeMap<>());
      budgets.add(new TreeMap<>());
    }
  }

  void take(Element element) {
    if (element instanceof Element.Report report) {
      totals.get(report.stream()).add(report.figures());
      if (!report.figures().standing().equals(Standing.NONE)) {
        standings.get(report.stream()).tailMap(report.subtasks()).clear();
        standings.get(report.stream()).put(report.subtask(), report.figures().standing());
      }
    } else if (element instanceof Element.Budget budget) {
      budgets.get(budget.input()).tailMap(budget.subtasks()).clear();
      budgets.get(budget.input()).put(budget.subtask(), budget.report());
    } else if (element instanceof Element.Gaps gaps) {
      gapsBySource.put(gaps.source(), gaps.clauses());
    } else if (element instanceof Element.Note note) {
      List<String> notes = note.isMalformedRow() ? malformed : warnings;
      if (notes.size() < (note.isMalformedRow() ? Element.Note.MOST_MALFORMED_ROWS : MOST_WARNINGS)
          && !notes.contains(note.text())) {
        notes.add(note.text());
      }
    }
  }

  public List<String> warnings() {
    return warnings;
  }

  public List<String> malformed() {
    return malformed;
  }

  /** How many rows the last checkpoint that the job was restored from had covered. */
  public long resumedAtRow() {
    return resumedAtRow;
  }

  void markResumed() {
    resumedAtRow = ledger().read();
  }

  RowCounts ledger() {
    RowCounts all = new RowCounts();
    totals.subList(0, routes.plan().inputs().size()).forEach(input -> all.add(input.rows()));
    return all;
  }

  public Figures totalsOf(int stream) {
    return totals.get(stream);
  }

  /** How the stream's subtask with the lowest watermark stands. */
  public Standing slowestOf(int stream) {
    return standings.get(stream).values().stream()
        .min(Comparator.comparingLong(Standing::low))
        .orElse(Standing.NONE);
  }

  public RunReport report() {
    List<InputReport> inputs = new ArrayList<>();
    List<StageStatus> stages = new ArrayList<>();
    Map<String, Long> failedResults = new LinkedHashMap<>();
    for (int stream = 0; stream < routes.streams(); stream++) {
      if (routes.node(stream).kind().isEmpty()) {
        continue;
      }
      ClockChange clock = routes.node(stream).clock();
      LongUnaryOperator shown = time -> clock.inputWatermarkFor(TimeBase.shown(time));
      Figures figures = totals.get(stream);
      Standing slowest = slowestOf(stream);
      Optional<String> heldBy = Optional.of(slowest.heldBy()).filter(name -> !name.isEmpty());
      boolean isInput = stream < routes.plan().inputs().size();
      if (isInput) {
        InputSpec spec = routes.plan().inputs().get(stream).spec();
        RowCounts ledger = figures.rows().copy();
        Collection<BudgetReport> readers = budgets.get(stream).values();
        inputs.add(
            new InputReport(
                spec,
                ledger,
                figures.times().earliest(),
                figures.times().latest(),
                figures.lostTimes().copy(),
                Watermark.of(shown.applyAsLong(slowest.low())),
                Optional.empty(),
                spec.hasEventTime() ? heldBy : Optional.empty(),
                slowest.partitions(),
                longestWindowMillis(),
                spec.watermarks().strategy().lossBudget().stream()
                    .mapToObj(budget -> BudgetVerdict.of(budget, ledger, readers))
                    .findAny()));
      } else if (routes.plan().isScript()) {
        failedResults.put(routes.name(stream), figures.rows().malformed());
      }
      stages.add(
          new StageReport(
              routes.name(stream),
              routes.node(stream).kind(),
              Watermark.of(shown.applyAsLong(slowest.low())),
              Watermark.of(shown.applyAsLong(slowest.output())),
              isInput ? Optional.empty() : heldBy,
              StageReport.highMark(shown.applyAsLong(figures.highMark())),
              figures.rows().read(),
              figures.emitted(),
              figures.rows().late(),
              figures.stateEntries(),
              0));
    }
    return new RunReport(
        ledger(),
        inputs,
        stages,
        failedResults,
        gapsBySource.values().stream().flatMap(List::stream).toList());
  }

  private long longestWindowMillis() {
    return routes.plan().steps().stream()
        .mapToLong(
            step -> step instanceof WindowNode window ? window.windows().span().toMillis() : 0)
        .max()
        .orElse(0);
  }

  /**
   * Saves this account of an earlier form of the job as one of the job itself.
   *
   * @param origins for each of the job's streams, the one here that it takes over, if any
   */
  public byte[] saveFor(List<Optional<Integer>> origins) {
    Account changed = new Account(routes);
    for (int stream = 0; stream < origins.size(); stream++) {
      if (origins.get(stream).isPresent()) {
        changed.totals.set(stream, totals.get(origins.get(stream).get()));
        changed.standings.set(stream, standings.get(origins.get(stream).get()));
        changed.budgets.set(stream, budgets.get(origins.get(stream).get()));
      }
    }
    changed.warnings.addAll(warnings);
    changed.malformed.addAll(malformed);
    changed.gapsBySource.putAll(gapsBySource);
    return changed.save();
  }

  byte[] save() {
    return Stored.toBytes(
        out -> {
          out.writeInt(VERSION);
          out.writeLong(resumedAtRow);
          Stored.writeTexts(warnings, out);
          Stored.writeTexts(malformed, out);
          for (int stream = 0; stream < totals.size(); stream++) {
            totals.get(stream).write(out);
            out.writeInt(standings.get(stream).size());
            for (Map.Entry<Integer, Standing> subtask : standings.get(stream).entrySet()) {
              out.writeInt(subtask.getKey());
              subtask.getValue().write(out);
            }
            out.writeInt(budgets.get(stream).size());
            for (Map.Entry<Integer, BudgetReport> subtask : budgets.get(stream).entrySet()) {
              out.writeInt(subtask.getKey());
              subtask.getValue().write(out);
            }
          }
          out.writeInt(gapsBySource.size());
          for (Map.Entry<String, List<String>> gaps : gapsBySource.entrySet()) {
            Stored.writeText(gaps.getKey(), out);
            Stored.writeTexts(gaps.getValue(), out);
          }
        });
  }

  public static Account restore(Routes routes, byte[] saved) {
    return restore(routes, routes.streams(), saved);
  }

  /** For the account of an earlier form of the job, which had that many streams. */
  public static Account restore(Routes routes, int streams, byte[] saved) {
    Account account = new Account(routes, streams);
    Stored.fromBytes(
        saved,
        in -> {
          int version = in.readInt();
          if (version > VERSION) {
            throw Failures.savedByNewerRelease();
          }
          account.resumedAtRow = in.readLong();
          account.warnings.addAll(Stored.readTexts(in));
          account.malformed.addAll(Stored.readTexts(in));
          for (int stream = 0; stream < streams; stream++) {
            account.totals.set(stream, Figures.read(in));
            for (int left = in.readInt(); left > 0; left--) {
              account.standings.get(stream).put(in.readInt(), Standing.read(in));
            }
            for (int left = version < 3 ? 0 : in.readInt(); left > 0; left--) {
              account.budgets.get(stream).put(in.readInt(), BudgetReport.read(in));
            }
          }
          for (int left = version == 1 ? 0 : in.readInt(); left > 0; left--) {
            account.gapsBySource.put(Stored.readText(in), Stored.readTexts(in));
          }
        });
    return account;
  }
}

package dev.tidemark.engine.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.core.strategy.WatermarkStrategy;
import dev.tidemark.engine.internal.TestRun.Row;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.MemoryStore;
import dev.tidemark.job.Windows;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Selection;
import dev.tidemark.job.internal.plan.Job;
import dev.tidemark.job.internal.plan.Node;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.TimeBase;
import dev.tidemark.job.internal.plan.WatermarkSettings;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.rules.WindowAlignment;
import dev.tidemark.job.internal.rules.WindowFiring;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The model of early results: at a tick, a reader who applies every change holds just what the job
 * without them would give if its input ended there.
 */
class EarlyModelTest {
  private static final String EARLY = "early ";
  private static final long HOUR = Duration.ofHours(1).toMillis();

  private static final Instant CLOCKS_GO_BACK = Instant.parse("2024-10-27T01:00:00Z");

  private record Scenario(
      Windows windows,
      boolean isCumulative,
      long delay,
      long lateness,
      TimeBase clock,
      WindowFiring firing) {
    static Scenario random(Random dice, int kind, long unit) {
      int size = 1 + dice.nextInt(30);
      Duration step = Duration.ofMillis(1 + dice.nextInt(size));
      Windows windows =
          switch (kind) {
            case 0 -> Windows.tumbling(Duration.ofMillis(size));
            case 1 -> Windows.sliding(Duration.ofMillis(size), step);
            case 2 -> Windows.sliding(step.multipliedBy(1 + size / 5), step);
            case 3 ->
                Windows.parse(
                    dice.nextBoolean()
                        ? "calendar:day@Europe/Paris"
                        : "sliding:5h/2h@Europe/Paris");
            default -> Windows.session(Duration.ofMillis(1 + size / 3));
          };
      Duration perKey = dice.nextBoolean() ? Duration.ofMillis(unit * dice.nextInt(12)) : null;
      WindowFiring firing =
          new WindowFiring(Duration.ofMillis(unit * (1 + dice.nextInt(25))), perKey);
      return new Scenario(
          windows,
          kind == 2,
          unit * (dice.nextInt(8) == 0 ? 5000 : dice.nextInt(perKey == null ? 30 : 90)),
          unit * (dice.nextBoolean() ? 0 : dice.nextInt(40)),
          dice.nextBoolean() ? TimeBase.ARRIVAL : TimeBase.EVENT_TIME,
          dice.nextInt(4) == 0 ? firing.retracting() : firing);
    }

    Plan plan(WindowFiring how) {
      Plan plain =
          Plan.of(
              Job.windowed(
                  WatermarkSettings.of(WatermarkStrategy.bounded(Duration.ofMillis(delay))),
                  clock,
                  List.of("key"),
                  windows,
                  Duration.ofMillis(lateness),
                  TestRun.ALL_AGGREGATES,
                  false));
      WindowNode given = (WindowNode) plain.steps().get(0);
      Node window =
          new WindowNode(
              given.id(),
              given.input(),
              given.key(),
              given.keyNames(),
              windows,
              new WindowAlignment(0, isCumulative),
              given.lateness(),
              given.aggregates(),
              given.boundsType(),
              how);
      Node.Output output = plain.outputs().get(0);
      return new Plan(
          plain.inputs(),
          List.of(
              window,
              new Node.Output(output.id(), window, 0, output.schema(), output.expressions())),
          false,
          plain.job(),
          plain.uses());
    }

    /** From the naive model where that knows the windows, and otherwise from the engine. */
    List<String> withoutEarly(List<Row> rows) {
      return isCumulative
              || !(windows instanceof Windows.Fixed || windows instanceof Windows.Session)
              || firing.perKey() != null
          ? new Run(plan(firing.withEarly(null))).feed(rows).finish()
          : NaiveWindows.run(rows, windows, delay, lateness);
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 180);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyTickShowsTheRowsSoFar(int seed) {
    Random dice = new Random(seed * 7919L);
    long unit = seed % 6 == 3 ? HOUR : 1;
    Scenario job = Scenario.random(dice, seed % 6, unit);
    List<Row> rows = rows(dice, unit);
    Run run = new Run(job.plan(job.firing()));
    Table table = new Table();
    long period = Long.MIN_VALUE;

    for (int row = 0; row < rows.size(); row++) {
      Row next = rows.get(row);
      long now = job.clock() == TimeBase.ARRIVAL ? next.arrival() : next.time();
      long reached = Math.max(period, Math.floorDiv(now, job.firing().early().toMillis()));
      List<String> expected = List.of();
      if (reached > period) {
        expected = table.changesTo(Table.of(job.withoutEarly(rows.subList(0, row))), job.firing());
      }
      period = reached;
      int from = run.lines.size();
      run.feed(List.of(next)).restart();
      List<String> lines = run.lines.subList(from, run.lines.size());

      assertThat(lines.stream().limit(expected.size())).as("%s", job).isEqualTo(expected);
      assertThat(lines.stream().skip(expected.size()))
          .noneMatch(line -> line.matches("early (insert|update).*"));
      lines.forEach(table::apply);
    }

    List<String> lines = run.finish();
    List<String> plain = job.withoutEarly(rows);
    assertThat(Table.of(lines).values).isEqualTo(Table.of(plain).values);
    assertThat(finalRows(lines)).isEqualTo(finalRows(plain));
    assertThat(run.engine.firstWindow().liveKeys()).isZero();
    assertThat(run.engine.firstWindow().earlyResults().orElseThrow().estimatedBytes()).isZero();

    Run batched = new Run(job.plan(job.firing()));
    for (int from = 0, to; from < rows.size(); from = to) {
      to = Math.min(rows.size(), from + 1 + dice.nextInt(60));
      batched.feed(rows.subList(from, to));
    }
    assertThat(batched.finish()).isEqualTo(lines);
    assertThat(batched.engine.ledger()).isEqualTo(run.engine.ledger());
  }

  private static List<String> finalRows(List<String> lines) {
    return lines.stream()
        .filter(line -> !line.startsWith(EARLY))
        .map(line -> line.replaceFirst("^(insert|update) ", ""))
        .toList();
  }

  private static List<Row> rows(Random dice, long unit) {
    int keys = 1 + dice.nextInt(dice.nextBoolean() ? 2 : 8);
    List<Row> rows = new ArrayList<>();
    long now = (unit == HOUR ? CLOCKS_GO_BACK.toEpochMilli() / HOUR : 0) - 100;
    for (int row = 0; row < 90; row++) {
      now += dice.nextInt(40) == 0 ? 100 : dice.nextInt(4);
      rows.add(
          new Row(
              unit * (now - (long) (dice.nextExponential() * 12)),
              unit * now,
              "p",
              "k" + dice.nextInt(keys),
              dice.nextInt(10) == 0 ? null : BigDecimal.valueOf(dice.nextInt(200) - 50, 1)));
    }
    return rows;
  }

  private record Window(long start, long end, String key) {
    static final Comparator<Window> ORDER =
        Comparator.comparingLong(Window::end)
            .thenComparingLong(Window::start)
            .thenComparing(Window::key);

    boolean covers(Window other) {
      return key.equals(other.key) && start <= other.start && other.end <= end;
    }
  }

  /** What a reader holds who applies each change, and who checks that it can be applied. */
  private static final class Table {
    final Map<Window, String> values = new HashMap<>();

    static Table of(List<String> lines) {
      Table table = new Table();
      lines.forEach(table::apply);
      return table;
    }

    void apply(String line) {
      String[] words = line.replace(EARLY, "").split(" \\[|[,) ]", 5);
      if (words[0].equals("late") || words[0].equals("partial")) {
        return;
      }
      Window window = new Window(Long.parseLong(words[1]), Long.parseLong(words[2]), words[3]);
      switch (words[0]) {
        case "insert" -> assertThat(values.put(window, words[4])).as(line).isNull();
        case "update" -> assertThat(values.put(window, words[4])).as(line).isNotNull();
        default -> assertThat(values.remove(window)).as(line).isEqualTo(words[4]);
      }
    }

    /** The early rows that make this table that one. */
    List<String> changesTo(Table wanted, WindowFiring firing) {
      List<Window> gone = new ArrayList<>(values.keySet());
      gone.removeAll(wanted.values.keySet());
      gone.sort(Window.ORDER);
      List<String> lines = new ArrayList<>();
      for (Window window : wanted.values.keySet().stream().sorted(Window.ORDER).toList()) {
        if (wanted.values.get(window).equals(values.get(window))) {
          continue;
        }
        gone.stream().filter(window::covers).forEach(old -> lines.add(line("retract", old)));
        boolean isShown = values.containsKey(window);
        if (isShown && firing.retractsEarly()) {
          lines.add(line("retract", window));
        }
        lines.add(wanted.line(isShown && !firing.retractsEarly() ? "update" : "insert", window));
      }
      return lines;
    }

    private String line(String change, Window window) {
      return "%s%s [%d,%d)%s %s"
          .formatted(EARLY, change, window.start, window.end, window.key, values.get(window));
    }
  }

  private static final class Run implements Sink {
    final List<String> lines = new ArrayList<>();
    private final Plan plan;
    Engine engine;
    private PartitionTable partitions;

    Run(Plan plan) {
      this.plan = plan;
      newEngine();
    }

    private void newEngine() {
      partitions = new PartitionTable();
      engine = new Engine(Wiring.of(plan, List.of(partitions), this), this, false);
    }

    Run feed(List<Row> rows) {
      EventBatch batch = new EventBatch(plan.inputs().get(0).schema());
      TestRun.fill(batch, rows, partitions);
      engine.process(0, batch, 0, batch.size());
      return this;
    }

    void restart() {
      MemoryStore store = new MemoryStore(new byte[0], plan, List.of(), true);
      new Checkpointer(store, JobDescription.EMPTY, engine, List.of(), this).save(List.of());
      newEngine();
      new Checkpointer(store, JobDescription.EMPTY, engine, List.of(), this).start(List.of());
    }

    List<String> finish() {
      engine.finish();
      return lines;
    }

    @Override
    public void write(int output, Batch results, Selection rows) {
      for (int i = 0; i < rows.size(); i++) {
        lines.add((results.isEarly() ? EARLY : "") + RowLines.ofResult(results, rows.row(i)));
      }
    }

    @Override
    public void setAside(SetAsideRow row) {
      lines.add(row.reason().label() + " " + row.number());
    }
  }
}

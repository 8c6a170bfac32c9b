package dev.tidemark.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills a job again and again, changes it at random in between, and holds its one output to a model
 * that keeps every row.
 */
class ChangedJobModelTest {
  private static final int ROWS = 1200;
  private static final int ROWS_BETWEEN_KILLS = 131;
  private static final long SIZE = 400;
  private static final long GAP = 45;
  private static final List<String> AGGREGATES =
      List.of("count", "sum:a", "max:b", "min:a", "sum:b", "distinct:b");

  /** A row without a time is malformed, and the warning about it kills the run. */
  private record Row(int number, Long time, String key, int a, int b) {}

  /** One form of the job, which takes the rows from that index on. */
  private record Form(int firstRow, long delay, int leastA, List<String> aggregates) {}

  private static final class Killed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  @TempDir Path folder;
  private final List<Row> rows = new ArrayList<>();
  private final List<Form> forms = new ArrayList<>();
  private final Set<String> killedAt = new HashSet<>();

  static IntStream seeds() {
    return IntStream.range(0, 6);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void resultsAndLedgerAreTheModels(int seed) throws IOException {
    Random dice = new Random(seed);
    String window = List.of("tumbling:400ms", "sliding:400ms/20ms", "session:45ms").get(seed % 3);
    writeRows(dice);
    Form form = anyForm(dice);
    Optional<RunResult> result = Optional.empty();
    while (result.isEmpty()) {
      result = run(form, window, 20 + dice.nextInt(60));
      form = dice.nextInt(4) == 0 ? form : anyForm(dice);
    }

    Model model = new Model(window);
    rows.forEach(model::take);
    model.advanceTo(Long.MAX_VALUE, forms.get(forms.size() - 1));
    assertThat(Files.readAllLines(folder.resolve("out.jsonl")))
        .containsExactlyInAnyOrderElementsOf(model.lines)
        .anyMatch(line -> line.contains("null"));
    Ledger ledger = result.get().ledger();
    assertThat(List.of(ledger.read(), ledger.late(), ledger.filtered()))
        .containsExactly((long) ROWS, model.late, model.filtered);
  }

  private void writeRows(Random dice) throws IOException {
    StringBuilder csv = new StringBuilder("t,k,a,b\n");
    for (int n = 0; n < ROWS; n++) {
      Long time = n % ROWS_BETWEEN_KILLS == 100 ? null : 10_000L + 10L * n - dice.nextInt(300);
      Row row = new Row(n, time, "k" + dice.nextInt(3), dice.nextInt(9), dice.nextInt(5));
      rows.add(row);
      csv.append("%s,%s,%d,%d\n".formatted(time == null ? "?" : time, row.key(), row.a(), row.b()));
    }
    Files.writeString(folder.resolve("in.csv"), csv);
  }

  private static Form anyForm(Random dice) {
    List<String> aggregates = new ArrayList<>(AGGREGATES);
    Collections.shuffle(aggregates, dice);
    return new Form(
        0, 50L * dice.nextInt(7), dice.nextInt(3), aggregates.subList(0, 1 + dice.nextInt(5)));
  }

  private Optional<RunResult> run(Form form, String window, int checkpointRows) throws IOException {
    String filter = form.leastA() == 0 ? "" : "  some: {filter: a >= " + form.leastA() + "}\n";
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        checkpoint: state
        checkpoint-every: %drows
        accept-changes: true
        out: out.jsonl
        inputs:
          in: {from: in.csv, time: t, time-format: epoch-ms, delay: %dms}
        stages:
        %s  w: {window: '%s', key: k, agg: %s}
        """
            .formatted(checkpointRows, form.delay(), filter, window, form.aggregates()));
    forms.add(form);
    JobRunnerBuilder job =
        JobRunner.builder(folder.resolve("job.yaml")).onNote(this::onNote).onWarning(this::kill);
    try {
      return Optional.of(job.build().run());
    } catch (Killed e) {
      return Optional.empty();
    }
  }

  private void onNote(String note) {
    if (note.startsWith("resuming after row")) {
      int row = Integer.parseInt(note.split(" ", -1)[3].replace(",", ""));
      Form form = forms.remove(forms.size() - 1);
      forms.add(new Form(row, form.delay(), form.leastA(), form.aggregates()));
    }
  }

  private void kill(String warning) {
    if (warning.startsWith("set aside") && killedAt.add(warning)) {
      throw new Killed();
    }
  }

  private record Window(long start, long end, String key, List<Row> rows) {}

  private final class Model {
    final List<String> lines = new ArrayList<>();
    long late;
    long filtered;
    private final String kind;
    private final List<Window> open = new ArrayList<>();
    private long watermark = Long.MIN_VALUE;

    Model(String kind) {
      this.kind = kind;
    }

    private int formOf(Row row) {
      int index = forms.size() - 1;
      while (forms.get(index).firstRow() > row.number()) {
        index--;
      }
      return index;
    }

    void take(Row row) {
      if (row.time() != null) {
        Form form = forms.get(formOf(row));
        if (row.a() < form.leastA()) {
          filtered++;
        } else if (!(kind.startsWith("session") ? addToSession(row) : addToFixed(row))) {
          late++;
        }
        advanceTo(row.time() - form.delay(), form);
      }
    }

    private boolean addToFixed(Row row) {
      long slide = kind.startsWith("sliding") ? 20 : SIZE;
      boolean isAdded = false;
      for (long start = row.time() / slide * slide; start + SIZE > row.time(); start -= slide) {
        if (start + SIZE > watermark) {
          long own = start;
          merge(new Window(start, start + SIZE, row.key(), List.of(row)), w -> w.start() == own);
          isAdded = true;
        }
      }
      return isAdded;
    }

    private boolean addToSession(Row row) {
      Window own = new Window(row.time(), row.time() + GAP, row.key(), List.of(row));
      Predicate<Window> touches =
          w -> w.key().equals(row.key()) && w.start() <= own.end() && own.start() <= w.end();
      if (own.end() <= watermark && open.stream().noneMatch(touches)) {
        return false;
      }
      merge(own, touches);
      return true;
    }

    private void merge(Window added, Predicate<Window> joins) {
      long start = added.start();
      long end = added.end();
      List<Row> all = new ArrayList<>(added.rows());
      for (Window other : List.copyOf(open)) {
        if (other.key().equals(added.key()) && joins.test(other)) {
          open.remove(other);
          start = Math.min(start, other.start());
          end = Math.max(end, other.end());
          all.addAll(other.rows());
        }
      }
      open.add(new Window(start, end, added.key(), all));
    }

    void advanceTo(long proposal, Form form) {
      watermark = Math.max(watermark, proposal);
      open.stream().filter(w -> w.end() <= watermark).forEach(w -> lines.add(lineOf(w, form)));
      open.removeIf(w -> w.end() <= watermark);
    }

    private String lineOf(Window window, Form form) {
      int firstForm = window.rows().stream().mapToInt(this::formOf).min().orElseThrow();
      List<Form> since = forms.subList(firstForm, forms.lastIndexOf(form) + 1);
      StringBuilder line =
          new StringBuilder(
              "{\"window_start\":\"%s\",\"window_end\":\"%s\",\"k\":\"%s\""
                  .formatted(Texts.time(window.start()), Texts.time(window.end()), window.key()));
      for (String aggregate : form.aggregates()) {
        boolean isWhole =
            aggregate.equals("count")
                || since.stream().allMatch(each -> each.aggregates().contains(aggregate));
        line.append(",\"" + aggregate.replace(':', '_') + "\":");
        line.append(isWhole ? String.valueOf(valueOf(aggregate, window.rows())) : "null");
      }
      return line + "}";
    }

    private long valueOf(String aggregate, List<Row> some) {
      IntStream values = some.stream().mapToInt(aggregate.endsWith(":a") ? Row::a : Row::b);
      return switch (aggregate.replaceFirst(":.", "")) {
        case "sum" -> values.sum();
        case "max" -> values.max().orElseThrow();
        case "min" -> values.min().orElseThrow();
        case "distinct" -> values.distinct().count();
        default -> some.size();
      };
    }
  }
}

package dev.tidemark.flink.runner.io;

import static java.util.Objects.requireNonNull;

import dev.tidemark.engine.internal.InputReport;
import dev.tidemark.engine.internal.StandaloneInputReader;
import dev.tidemark.flink.runner.wire.BudgetReport;
import dev.tidemark.flink.runner.wire.Dispatcher;
import dev.tidemark.flink.runner.wire.Element;
import dev.tidemark.flink.runner.wire.Figures;
import dev.tidemark.flink.runner.wire.LedgerReporter;
import dev.tidemark.flink.runner.wire.LedgerShare;
import dev.tidemark.flink.runner.wire.Miss;
import dev.tidemark.flink.runner.wire.Routes;
import dev.tidemark.flink.runner.wire.Watermarks;
import dev.tidemark.formats.output.TableContents;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.ReadContext;
import dev.tidemark.job.internal.connect.SetAsideRow;
import dev.tidemark.job.internal.connect.Sink;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.ledger.Fate;
import dev.tidemark.job.internal.ledger.RowCounts;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.runtime.internal.cluster.ClusterJob;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/** Reads a job's files with the embedded engine's own input operator, and addresses their rows. */
final class FilesReader
    implements SourceReader<Element, FilesSource.Progress>, StandaloneInputReader.Listener, Sink {
  private static final long LOOK_FOR_CHANGES_MILLIS = 100;

  private final Routes routes;
  private final Plan plan;
  private final int[] inputs;
  private final LedgerReporter books;
  private final List<Dispatcher> dispatchers = new ArrayList<>();
  private final List<PartitionTable> partitions = new ArrayList<>();
  private CompletableFuture<Void> available = new CompletableFuture<>();
  private final Queue<Element> notes = new ConcurrentLinkedQueue<>();
  private final boolean needsOrigins;
  private final int watermarkTable;
  private final List<Element.StepEnd> stepEnds;
  private final @Nullable FollowedStart followedStart;
  private final List<Source> sources = new ArrayList<>();

  private FilesSource.@Nullable Progress split;
  private @Nullable StandaloneInputReader inputReader;
  private @Nullable ReaderOutput<Element> output;
  private List<InputReport> reported = List.of();
  private List<String> reportedGaps = List.of();
  private int malformedNoted;

  FilesReader(Routes routes, @Nullable FollowedStart followedStart) {
    this.followedStart = followedStart;
    this.routes = routes;
    plan = routes.plan();
    inputs = inputsOf(routes).toArray();
    books = new LedgerReporter(routes, 0, 1, this::emit);
    needsOrigins = routes.needsOrigins();
    watermarkTable = routes.table(TableContents.Watermarks.class);
    stepEnds =
        IntStream.range(0, routes.streams())
            .filter(stream -> routes.isChain() && routes.node(stream).hasKeyWatermarks())
            .mapToObj(Element.StepEnd::new)
            .toList();
    for (int input = 0; input < routes.plan().inputs().size(); input++) {
      dispatchers.add(new Dispatcher(routes, input, books, this::emit));
      partitions.add(new PartitionTable());
    }
  }

  static IntStream inputsOf(Routes routes) {
    ClusterJob job = routes.cluster();
    return IntStream.range(0, job.inputs().size()).filter(input -> !job.isReadInParallel(input));
  }

  private void emit(Element element) {
    requireNonNull(output).collect(element);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Element> out) throws IOException {
    if (split == null) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    output = out;
    try {
      StandaloneInputReader reading = inputReader != null ? inputReader : start(split);
      boolean hasMore = reading.readSome();
      boolean isRefreshing = !hasMore && reading.takeRefreshes();
      report(reading.reports());
      if (isRefreshing) {
        return awaitRefresh(out);
      }
      return hasMore ? InputStatus.MORE_AVAILABLE : InputStatus.END_OF_INPUT;
    } catch (TidemarkException e) {
      // A bad row under --strict, or a changed file, would be the same after a restart.
      throw new SuppressRestartsException(e);
    }
  }

  /** Only tables' changes are left to read, and those hold no watermark back. */
  private InputStatus awaitRefresh(ReaderOutput<Element> out) {
    out.emitWatermark(Watermark.MAX_WATERMARK);
    available =
        new CompletableFuture<Void>()
            .completeOnTimeout(null, LOOK_FOR_CHANGES_MILLIS, TimeUnit.MILLISECONDS);
    return InputStatus.NOTHING_AVAILABLE;
  }

  private StandaloneInputReader start(FilesSource.Progress assigned) throws IOException {
    if (followedStart == null || assigned.state().length > 0) {
      return open(assigned);
    }
    Optional<FilesSource.Progress> earlier = followedStart.read();
    split = earlier.orElse(assigned);
    StandaloneInputReader started = open(split);
    if (earlier.isEmpty()) {
      followedStart.write(
          new FilesSource.Progress(assigned.rehearses(), started.save().orElseThrow()));
    }
    return started;
  }

  private StandaloneInputReader open(FilesSource.Progress progress) {
    List<StandaloneInputReader.Opened> opened = new ArrayList<>();
    for (int input : inputs) {
      opened.add(
          new StandaloneInputReader.Opened(
              input, openFiles(input, progress.state().length > 0), partitions.get(input)));
    }
    inputReader =
        new StandaloneInputReader(
            plan,
            opened,
            progress.rehearses(),
            this,
            this,
            progress.state(),
            routes.cluster().inheritance().history(),
            routes.cluster().inheritance().migration());
    inputReader.start();
    reported = inputReader.reports();
    return inputReader;
  }

  /** The client has opened the files too, and has said what it chose, so notes are dropped here. */
  private Source openFiles(int input, boolean resumes) {
    Notices notices =
        new Notices() {
          @Override
          public void note(String message) {}

          @Override
          public void warning(String message) {
            FilesReader.this.warning(message);
          }
        };
    ReadContext context =
        new ReadContext(
            InputStream.nullInputStream(),
            notices,
            () -> false,
            true,
            resumes ? new byte[0] : null);
    Source files =
        routes.cluster().inputs().get(input).open(partitions.get(input), context).source();
    sources.add(files);
    return files;
  }

  /** A source is not told before a barrier, so it reports after every batch. */
  private void report(List<InputReport> reports) {
    for (int i = 0; i < inputs.length; i++) {
      InputReport now = reports.get(i);
      Figures figures = books.of(inputs[i]);
      // The stages book the other fates.
      RowCounts added = now.ledger().since(reported.get(i).ledger());
      figures.rows().addRead(added.read());
      figures.rows().book(Fate.FUTURE, added.future());
      figures.rows().book(Fate.MALFORMED, added.malformed());
      figures.rows().addBehind(added.behind());
      now.earliest().ifPresent(figures.times()::include);
      now.latest().ifPresent(figures.times()::include);
      long watermark = now.watermark().timestamp();
      figures.setStanding(
          new Figures.Standing(watermark, watermark, now.heldBy().orElse(""), now.partitions()));
      if (now.budget().isPresent()) {
        books.reportBudget(inputs[i], new BudgetReport(now.ledger().late(), now.budget().get()));
      }
    }
    reported = reports;
    List<String> gaps = sources.stream().flatMap(source -> source.gaps().stream()).toList();
    if (!gaps.equals(reportedGaps)) {
      reportedGaps = gaps;
      emit(new Element.Gaps("files", gaps));
    }
    books.report();
    while (!notes.isEmpty()) {
      emit(notes.remove());
    }
  }

  @Override
  public void event(int input, long number, EventBatch batch, int row) {
    LedgerShare.Origin origin =
        needsOrigins
            ? LedgerShare.Origin.of(
                number, partitions.get(input).name(batch.partition(row)), batch, row)
            : null;
    books.of(input).raiseHighMark(batch.time(row));
    dispatchers.get(input).send(batch, row, new LedgerShare(input, LedgerShare.WHOLE, origin));
  }

  @Override
  public void change(int input, EventBatch batch, int row) {
    dispatchers.get(input).send(batch, row, null);
  }

  @Override
  public void inputWatermark(int input, long watermark) {
    if (routes.isChain()) {
      dispatchers.get(input).mark(watermark);
    }
  }

  @Override
  public void endStep() {
    stepEnds.forEach(this::emit);
  }

  @Override
  public void earlyTick(WindowNode window) {
    if (routes.isChain()) {
      emit(new Element.EarlyTick(routes.stream(window.id())));
    }
  }

  /**
   * The input with the lowest watermark is always the one that is read, so each row meets its own.
   */
  @Override
  public boolean needsEveryWatermark() {
    return true;
  }

  @Override
  public void watermark(long rows, long lowest) {
    if (!routes.isChain()) {
      requireNonNull(output).emitWatermark(new Watermark(Watermarks.toFlink(lowest)));
    }
    if (watermarkTable != Routes.NOWHERE) {
      emit(new Element.Rise(watermarkTable, rows, lowest));
    }
  }

  /** Rows that a stage turns down are set aside by its operator. */
  @Override
  public void setAside(SetAsideRow row) {
    if (!row.stage().isEmpty()) {
      return;
    }
    books.setAside(
        routes.stream(row.input()),
        LedgerShare.Origin.of(row.number(), row.partition(), row.batch(), row.index()),
        new Miss(row.reason(), "", row.time(), row.watermark(), row.cause().get()));
    if (!row.isReadable() && malformedNoted < Element.Note.MOST_MALFORMED_ROWS) {
      malformedNoted++;
      emit(new Element.Note(true, row.detailWithInput()));
    }
  }

  @Override
  public void warning(String message) {
    notes.add(new Element.Note(false, message));
  }

  @Override
  public List<FilesSource.Progress> snapshotState(long checkpoint) {
    if (split == null || inputReader == null) {
      return split == null ? List.of() : List.of(split);
    }
    return List.of(
        new FilesSource.Progress(
            split.rehearses(),
            inputReader
                .save()
                .orElseThrow(() -> new IllegalStateException("an input has failed"))));
  }

  @Override
  public void addSplits(List<FilesSource.Progress> splits) {
    split = splits.get(0);
    available.complete(null);
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return available;
  }

  @Override
  public void start() {}

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() {
    if (inputReader != null) {
      inputReader.close();
    }
  }
}

package dev.tidemark.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.engine.internal.Engine;
import dev.tidemark.engine.internal.Graph;
import dev.tidemark.engine.internal.Wiring;
import dev.tidemark.engine.internal.change.ChangeGate;
import dev.tidemark.engine.internal.change.ChangingStore;
import dev.tidemark.engine.internal.checkpoint.CheckpointFolder;
import dev.tidemark.engine.internal.checkpoint.Checkpointer;
import dev.tidemark.engine.internal.checkpoint.JobDescription;
import dev.tidemark.engine.internal.checkpoint.PlanDescriber;
import dev.tidemark.engine.internal.checkpoint.Subject;
import dev.tidemark.job.Ledger;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.plan.Plan;
import dev.tidemark.job.internal.setting.SettingNames;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Drives an engine for the typed API: one event at a time, on the caller's thread. */
final class Driver {
  private static final String FINISHED = "the job has finished";
  private static final String IN_CALL =
      "the job was called from its own callback, or after one had thrown";

  final Engine engine;
  private final List<TypedInput<?>> inputs;
  private final EventBatch[] batches;
  private final long[] listeningSince;
  private final @Nullable CheckpointFolder folder;
  private final @Nullable Checkpointer checkpointer;
  private final CallbackSink sink;

  /** Why the job takes no events, or null while it does. */
  private @Nullable String unavailable;

  Driver(
      Plan plan,
      List<TypedInput<?>> inputs,
      CallbackSink sink,
      @Nullable Path checkpoints,
      @Nullable Consumer<String> onChange) {
    this.inputs = inputs;
    this.sink = sink;
    Graph graph = Wiring.of(plan, inputs.stream().map(TypedInput::partitions).toList(), sink);
    engine = new Engine(graph, sink, false);
    batches =
        inputs.stream().map(input -> new EventBatch(input.schema())).toArray(EventBatch[]::new);
    listeningSince = new long[inputs.size()];
    folder = checkpoints == null ? null : CheckpointFolder.open(checkpoints, Driver::warn);
    try {
      checkpointer =
          folder == null
              ? null
              : resume(
                  plan,
                  folder,
                  new ChangeGate(requireNonNull(checkpoints), onChange != null),
                  requireNonNullElse(onChange, line -> {}));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    leave();
  }

  private static void warn(String message) {
    System.getLogger("dev.tidemark.engine")
        .log(System.Logger.Level.WARNING, SettingNames.KEYS.spell(message));
  }

  private Checkpointer resume(
      Plan plan, CheckpointFolder opened, ChangeGate gate, Consumer<String> onChange) {
    ChangingStore store =
        new ChangingStore(
            opened,
            gate,
            plan,
            (change, position) -> new ChangingStore.Continuation(position, () -> {}),
            line -> onChange.accept(SettingNames.KEYS.spell(line)));
    List<String> sinkKind = sink.transactions() == null ? List.of() : List.of("transactions");
    JobDescription job =
        PlanDescriber.describe(plan).with(Subject.JOB, Map.of("api", "java", "sink", sinkKind));
    Checkpointer started = new Checkpointer(store, job, engine, List.of(), sink);
    started.start(List.of());
    sink.withholdIncomplete(plan, store.history());
    return started;
  }

  /**
   * @param partition null to ask the input's own extractor
   */
  <E> void accept(int index, TypedInput<E> input, E event, @Nullable String partition) {
    input.append(requireNonNull(event, "event"), partition, emptyBatch(index));
    process(index);
  }

  /** Tells the engine something about a partition. */
  void notice(int index, EventBatch.Kind kind, String partition) {
    emptyBatch(index).addNotice(kind, inputs.get(index).partitions().slotOf(partition));
    if (kind == EventBatch.Kind.BACKLOG) {
      // The backlog built up since the last call, so that time must not pass without it.
      unavailable = IN_CALL;
      engine.process(index, batches[index], 0, 1);
      unavailable = null;
    } else {
      process(index);
    }
  }

  void countMalformed(int index) {
    EventBatch batch = emptyBatch(index);
    int row = batch.startRow();
    batch.objects(EventColumns.EVENT).setNull(row);
    batch.endMalformedRow("it could not be read");
    process(index);
  }

  private EventBatch emptyBatch(int index) {
    checkAvailable();
    TypedInput<?> input = inputs.get(index);
    if (engine.hasEnded(index)) {
      throw new IllegalStateException(
          "the input "
              + Texts.quote(input.spec().name())
              + " has ended, in this run or before its checkpoint");
    }
    batches[index].clear();
    return batches[index];
  }

  private void process(int index) {
    enter();
    engine.process(index, batches[index], 0, 1);
    checkSilences();
    leave();
  }

  void tick() {
    checkAvailable();
    enter();
    for (int index = 0; index < inputs.size(); index++) {
      if (inputs.get(index).wallClock() != null && !engine.hasEnded(index)) {
        engine.periodicCheck(index);
      }
    }
    checkSilences();
    leave();
  }

  private void checkSilences() {
    for (int index = 0; index < inputs.size(); index++) {
      if (inputs.get(index).wallClock() != null) {
        engine.checkSilence(index);
      }
    }
  }

  void end(int index) {
    checkAvailable();
    enter();
    engine.end(index);
    leave();
  }

  Ledger finish() {
    checkAvailable();
    enter();
    Ledger ledger = engine.finish().ledger();
    unavailable = FINISHED;
    return ledger;
  }

  void checkpoint(String position) {
    if (checkpointer == null) {
      throw new IllegalStateException(
          "there is no folder for checkpoints; give the builder checkpoints(folder)");
    }
    if (!FINISHED.equals(unavailable)) {
      checkAvailable();
    }
    long[] silences = silences();
    sink.setPosition(position);
    save(checkpointer);
    // The wait for the disk was not silence, but the time before it was.
    startListening();
    Arrays.setAll(listeningSince, index -> listeningSince[index] - silences[index]);
  }

  private void save(Checkpointer target) {
    String before = unavailable;
    if (sink.transactions() != null) {
      unavailable = "a commit has failed, so only a restart can tell which results were delivered";
    }
    target.save(List.of());
    requireNonNull(folder).awaitPublished();
    unavailable = before;
  }

  private long[] silences() {
    long[] silences = new long[listeningSince.length];
    Arrays.setAll(silences, index -> now(index) - listeningSince[index]);
    return silences;
  }

  private long now(int index) {
    InstantSource clock = inputs.get(index).wallClock();
    return clock == null ? 0 : clock.millis();
  }

  Optional<String> resumedFrom() {
    return sink.resumedFrom();
  }

  void close() {
    unavailable = "the job has been closed";
    if (folder != null) {
      folder.close();
    }
  }

  private void checkAvailable() {
    if (unavailable != null) {
      throw new IllegalStateException(unavailable);
    }
  }

  private void enter() {
    unavailable = IN_CALL;
    passTime();
  }

  /** Only the time between calls is silence: time spent in a slow callback is not. */
  private void passTime() {
    for (int index = 0; index < listeningSince.length; index++) {
      InstantSource clock = inputs.get(index).wallClock();
      if (clock != null && !engine.hasEnded(index)) {
        long now = clock.millis();
        engine.passTime(index, now, Math.max(0, now - listeningSince[index]));
      }
    }
  }

  private void leave() {
    unavailable = null;
    startListening();
  }

  private void startListening() {
    for (int index = 0; index < listeningSince.length; index++) {
      listeningSince[index] = now(index);
    }
  }
}

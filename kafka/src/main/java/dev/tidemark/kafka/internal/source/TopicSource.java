package dev.tidemark.kafka.internal.source;

import static java.util.Objects.requireNonNull;

import dev.tidemark.core.MonotonicClock;
import dev.tidemark.job.TidemarkException;
import dev.tidemark.job.internal.PartitionTable;
import dev.tidemark.job.internal.Poller;
import dev.tidemark.job.internal.Texts;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.Source;
import dev.tidemark.job.internal.data.EventBatch;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.log.LogReport;
import dev.tidemark.job.internal.log.PartitionOffsets;
import dev.tidemark.job.internal.log.PartitionedLog;
import dev.tidemark.job.internal.log.ReadState;
import dev.tidemark.kafka.internal.cluster.EndOffsetsPoller;
import dev.tidemark.kafka.internal.cluster.OffsetsReader;
import dev.tidemark.kafka.internal.cluster.TopicInspector;
import dev.tidemark.kafka.internal.cluster.TopicOffsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * A topic as one stream with a watermark for each partition. The engine is told which partitions
 * have a backlog, and only the others can go idle.
 */
public final class TopicSource implements Source, PartitionedLog {
  static final Duration WAIT = Duration.ofMillis(50);

  /**
   * With many partitions, the record that a merge waits for may come only after many others. A read
   * returns after this many fetches all the same, so that the read states stay fresh.
   */
  static final int MOST_FETCHES_WITHOUT_ROWS = 32;

  /** A longer read means that this process was frozen, and could not have heard. */
  private static final long LONGEST_CREDIBLE_READ_MILLIS = 300;

  private final TopicOptions options;
  private final PartitionTable partitions;
  private final RecordDecoder decoder;
  private final Notices notices;
  private final TopicIdentity identity;
  private final int partitionsAtOpening;
  private final List<PartitionBuffer> buffers = new ArrayList<>();
  private final Alignment alignment;
  private final MergeOrder order;
  private final Fetcher fetcher;
  private final Prefetcher prefetcher;
  private final EndOffsetsPoller ends;
  private final DataLossGuard losses;
  private final DecoderSampler sampler;
  private boolean isDecoderReady;

  /** Since the prefetcher's last turn began. */
  private boolean hasFilledABatch;

  private boolean isClosed;

  private volatile List<PartitionStatus> readings = List.of();

  /**
   * Finds the topic, and reads nothing yet.
   *
   * @throws TidemarkException if no broker answers, or the topic is unknown or forbidden
   */
  public TopicSource(
      TopicOptions options, PartitionTable partitions, RecordDecoder decoder, Notices notices) {
    this.options = options;
    this.partitions = partitions;
    this.decoder = decoder;
    this.notices = notices;
    alignment = new Alignment(options);
    order = new MergeOrder(buffers, alignment, decoder, options.untilEnd());
    OffsetsReader reader = new OffsetsReader(options.address(), options.settings());
    TopicOffsets offsets;
    try {
      offsets = reader.read(false);
      identity = new TopicIdentity(options.address(), offsets);
      fetcher = new Fetcher(options, identity, offsets.partitions().size(), buffers);
    } catch (RuntimeException e) {
      reader.close();
      throw options.settings().explain("read", options.address(), e);
    }
    prefetcher = new Prefetcher(fetcher::fetchBacklog);
    sampler = new DecoderSampler(fetcher, buffers, options.untilEnd());
    partitionsAtOpening = offsets.partitions().size();
    ends = new EndOffsetsPoller(reader, offsets, options.idleTimeout());
    losses = new DataLossGuard(options, fetcher, ends, notices::warning);
    IntStream.range(0, partitionsAtOpening).mapToObj(Integer::toString).forEach(partitions::slotOf);
  }

  public TopicOptions options() {
    return options;
  }

  @Override
  public String name() {
    return options.address().topic();
  }

  @Override
  public String address() {
    return options.address().toString();
  }

  @Override
  public Poller<LogReport> inspectEvery(Duration interval) {
    TopicInspector inspector = new TopicInspector(options.address(), options.settings());
    return new Poller<>("tidemark-inspector", null, interval, inspector::inspect, inspector::close);
  }

  @Override
  public List<PartitionStatus> readings() {
    return readings;
  }

  @Override
  public void outlastOutages() {
    losses.outlastOutages();
  }

  @Override
  public synchronized void acceptGaps(Consumer<String> listener) {
    losses.acceptGaps(listener);
  }

  @Override
  public synchronized List<String> gaps() {
    return buffers.stream()
        .flatMap(buffer -> Gap.accepted(options.address(), buffer).stream())
        .toList();
  }

  @Override
  public synchronized void resume(byte[] position) {
    TopicBookmark.Position saved = TopicBookmark.Position.read(position);
    identity.checkResumed(saved.topicId(), saved.partitions());
    if (saved.decoderState().length > 0) {
      decoder.restore(saved.decoderState());
    }
    saved.partitions().forEach(this::addBuffer);
    fetcher.assign(0);
  }

  /** Settles what "latest" and "the end" are, which by a restart would be other offsets. */
  @Override
  public synchronized byte[] startPosition() {
    try {
      discoverPartitions();
    } catch (KafkaException e) {
      throw options.settings().explain("read", options.address(), e);
    }
    return new TopicBookmark(identity.id(), decoder.state(), buffers).after(0);
  }

  private void addBuffer(PartitionProgress progress) {
    int partition = buffers.size();
    buffers.add(
        new PartitionBuffer(
            new TopicPartition(options.address().topic(), partition),
            partitions.slotOf(Integer.toString(partition)),
            progress));
    markBuffers(partition);
  }

  private void markBuffers(int first) {
    List<PartitionOffsets> logs = ends.latest().orElseThrow().partitions();
    for (int partition = first; partition < Math.min(buffers.size(), logs.size()); partition++) {
      buffers.get(partition).markIfUnmarked(logs.get(partition));
    }
  }

  /** Adds buffers up to that number of partitions. */
  private void begin(int count, StartPosition start) {
    int known = buffers.size();
    List<TopicPartition> names =
        IntStream.range(known, count)
            .mapToObj(partition -> new TopicPartition(options.address().topic(), partition))
            .toList();
    Duration timeout = options.settings().callTimeout();
    Map<TopicPartition, Long> starts = start.resolve(fetcher.consumer(), names, options);
    Map<TopicPartition, Long> stops =
        options.untilEnd() ? fetcher.consumer().endOffsets(names, timeout) : Map.of();
    for (TopicPartition name : names) {
      addBuffer(
          new PartitionProgress(
              requireNonNull(starts.get(name)),
              stops.getOrDefault(name, PartitionProgress.NO_END)));
    }
    fetcher.assign(known);
  }

  @Override
  public synchronized boolean read(EventBatch batch) {
    if (isClosed) {
      return false;
    }
    try {
      return readSome(batch);
    } catch (KafkaException e) {
      throw options.settings().explain("read", options.address(), e);
    }
  }

  @Override
  public Schema schema() {
    return decoder.schema();
  }

  private boolean readSome(EventBatch batch) {
    long start = MonotonicClock.INSTANCE.millis();
    if (prefetcher.isIdle()) {
      discoverPartitions();
      buffers.forEach(losses::settleGap);
      markBuffers(0);
      isDecoderReady = isDecoderReady || sampler.prepare(decoder);
      // A second thread pays only while there is a backlog, which a full batch shows.
      if (hasFilledABatch && isDecoderReady) {
        hasFilledABatch = false;
        prefetcher.startTurn();
      }
    }
    PartitionMerger rows =
        new PartitionMerger(options, identity.id(), buffers, order, decoder, batch);
    for (PartitionBuffer buffer : buffers) {
      if (hasUntoldBacklog(buffer)) {
        rows.tellBacklog(buffer, true);
      }
    }
    boolean moved = prefetcher.isRunning() ? fillFromPrefetched(rows) : fill(rows);
    rows.noteDecoderState();
    hasFilledABatch |= rows.isFull();
    long listened =
        Math.min(MonotonicClock.INSTANCE.millis() - start, LONGEST_CREDIBLE_READ_MILLIS);
    updateReadStates(batch, rows, listened);
    losses.checkContact(moved || isInContact(), listened);
    return !hasEnded();
  }

  /**
   * A partition holds the watermark from the start, and has a backlog until it shows none. One that
   * has got records since the last read must not go idle on the rows of the others.
   */
  private boolean hasUntoldBacklog(PartitionBuffer buffer) {
    if (options.untilEnd()) {
      return !buffer.progress.isAnnounced;
    }
    return buffer.toldBacklog == null
        || (!buffer.toldBacklog && readStateOf(buffer, Long.MAX_VALUE) == ReadState.READING);
  }

  private boolean hasEnded() {
    return buffers.stream().allMatch(buffer -> buffer.progress.isFinished);
  }

  /** Waits for the prefetcher's records until its turn ends. Returns whether there were any. */
  private boolean fillFromPrefetched(PartitionMerger rows) {
    boolean moved = rows.merge();
    while (!rows.isFull() && !hasEnded() && prefetcher.isRunning()) {
      prefetcher.awaitRecords();
      moved |= rows.merge();
    }
    return moved;
  }

  /** Waits for records only while it has no row at all. Returns whether any partition moved on. */
  private boolean fill(PartitionMerger rows) {
    boolean moved = rows.merge();
    int fetchesWithoutRows = 0;
    while (!rows.isFull() && fetcher.fetch(moved ? Duration.ZERO : WAIT, false)) {
      moved = true;
      if (!rows.merge() && (!isDecoderReady || ++fetchesWithoutRows == MOST_FETCHES_WITHOUT_ROWS)) {
        break;
      }
    }
    return moved;
  }

  private void discoverPartitions() {
    TopicOffsets now = ends.latest().orElseThrow();
    identity.check(now);
    if (buffers.isEmpty()) {
      begin(partitionsAtOpening, options.start());
      StartWarnings.ofRecordsLeftOut(options, now).ifPresent(notices::warning);
      StartWarnings.ofStartBeforeRetention(options, now, buffers).ifPresent(notices::warning);
    } else if (!options.untilEnd()
        && now.partitions().size() > buffers.size()
        && now.partitions().stream()
            .skip(buffers.size())
            .allMatch(partition -> partition.logStart().isPresent())) {
      int known = buffers.size();
      // All of a new partition belongs to the job, also what retention has already removed.
      while (buffers.size() < now.partitions().size()) {
        addBuffer(new PartitionProgress(0, PartitionProgress.NO_END));
      }
      fetcher.assign(known);
      notices.note(
          options.address().topic() + " now has " + Texts.count(buffers.size(), "partition"));
    }
  }

  private void updateReadStates(EventBatch batch, PartitionMerger rows, long listenedMillis) {
    alignment.update(buffers);
    long limit = alignment.limit();
    List<PartitionStatus> now = new ArrayList<>();
    for (PartitionBuffer buffer : buffers) {
      buffer.readState = readStateOf(buffer, limit);
      boolean hasBacklog = buffer.readState != ReadState.CAUGHT_UP;
      if (!options.untilEnd()) {
        buffer.silentMillis += hasBacklog ? 0 : listenedMillis;
        if (!Boolean.valueOf(hasBacklog).equals(buffer.toldBacklog)) {
          rows.tellBacklog(buffer, hasBacklog);
        }
      }
      int partition = buffer.partition.partition();
      OptionalLong end =
          buffer.readState == ReadState.UNREACHABLE
              ? OptionalLong.empty()
              : ends.readableEnd(partition, options.readsCommitted());
      now.add(
          new PartitionStatus(
              partition,
              PartitionOffsets.distance(OptionalLong.of(buffer.position()), end),
              buffer.readState));
    }
    readings = now;
    batch.addSilence(listenedMillis);
    batch.setCaughtUp(buffers.stream().noneMatch(buffer -> buffer.readState == ReadState.READING));
  }

  private ReadState readStateOf(PartitionBuffer buffer, long limit) {
    if (buffer.progress.isFinished) {
      return ReadState.FINISHED;
    }
    long fetchedUpTo = buffer.fetchedUpTo;
    if (!buffer.fetched.isEmpty()) {
      return buffer.progress.reached > limit ? ReadState.PAUSED : ReadState.READING;
    }
    return ends.readState(buffer.number, fetchedUpTo, options.readsCommitted());
  }

  /** A bounded read needs every partition. A live one goes on while any can be reached. */
  private boolean isInContact() {
    return options.untilEnd()
        ? hasEnded()
        : buffers.stream()
            .anyMatch(
                buffer ->
                    buffer.readState != ReadState.UNREACHABLE
                        && buffer.readState != ReadState.PAUSED);
  }

  /** Waits for a read on another thread to return, which it soon does. */
  @Override
  public synchronized void close() {
    if (!isClosed) {
      isClosed = true;
      prefetcher.close();
      ends.close();
      fetcher.close();
    }
  }
}

package dev.tidemark.kafka.internal.source;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;

/**
 * Shows a decoder the first values of a topic, from which it detects their format. The records stay
 * in their buffers.
 */
final class DecoderSampler {
  private static final int SAMPLE_RECORDS = 200;

  private final Fetcher fetcher;
  private final List<PartitionBuffer> buffers;
  private final boolean isBounded;
  private boolean hasTellingSample;

  DecoderSampler(Fetcher fetcher, List<PartitionBuffer> buffers, boolean isBounded) {
    this.fetcher = fetcher;
    this.buffers = buffers;
    this.isBounded = isBounded;
  }

  /** Fetches for a short while, and returns whether the decoder has now seen enough. */
  boolean prepare(RecordDecoder decoder) {
    boolean moved;
    int fetches = 0;
    do {
      moved = fetcher.fetch(TopicSource.WAIT, !hasTellingSample);
      hasTellingSample = hasValues(TextDecoder.LEAST_TELLING_RECORDS);
    } while (moved && awaitsFirstRecords() && ++fetches < TopicSource.MOST_FETCHES_WITHOUT_ROWS);
    if (awaitsFirstRecords()) {
      return false;
    }
    boolean isAll = buffers.stream().allMatch(buffer -> buffer.fetchedUpTo >= buffer.progress.end);
    long withRecords = buffers.stream().filter(buffer -> !buffer.fetched.isEmpty()).count();
    long fromEach = SAMPLE_RECORDS / Math.max(1, withRecords) + 1;
    List<byte[]> first =
        buffers.stream()
            .flatMap(buffer -> withValues(buffer).limit(fromEach))
            .map(record -> requireNonNull(record.value()))
            .toList();
    return decoder.prepare(first, isAll && !hasValues(first.size() + 1));
  }

  /** A bounded read samples every partition, so that its sample is always the same. */
  private boolean awaitsFirstRecords() {
    return isBounded
        && buffers.stream().anyMatch(buffer -> buffer.fetched.isEmpty() && !buffer.isUsedUp());
  }

  /** Whether at least that many of the waiting records have a value. */
  private boolean hasValues(int count) {
    return buffers.stream().flatMap(DecoderSampler::withValues).limit(count).count() == count;
  }

  private static Stream<FetchedRecord> withValues(PartitionBuffer buffer) {
    return buffer.fetched.stream().filter(record -> record.valueLength() > 0);
  }
}

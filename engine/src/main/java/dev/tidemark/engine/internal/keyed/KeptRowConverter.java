package dev.tidemark.engine.internal.keyed;

import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Schema;
import java.util.List;

/** Repacks the rows that were kept for a job with other columns. A new column is null in them. */
public final class KeptRowConverter {
  private final RowCodec savedCodec;
  private final RowCodec codec;
  private final Batch saved;
  private final Batch converted;
  private final List<Integer> sources;

  /**
   * @param sources for each of the columns, its place among the saved ones, or -1
   */
  public KeptRowConverter(Schema savedColumns, Schema columns, List<Integer> sources) {
    savedCodec = RowCodec.of(savedColumns);
    codec = RowCodec.of(columns);
    saved = new Batch(savedColumns);
    converted = new Batch(columns);
    this.sources = sources;
  }

  KeptRow convert(KeptRow row) {
    saved.resetToOneRow(row.time);
    savedCodec.unpack(row.values, saved, 0);
    converted.resetToOneRow(row.time);
    for (int column = 0; column < sources.size(); column++) {
      if (sources.get(column) < 0) {
        converted.vector(column).setNull(0);
      } else {
        converted.vector(column).copy(0, saved.vector(sources.get(column)), 0);
      }
    }
    KeptRow repacked = new KeptRow(row.time, codec.pack(converted, 0));
    repacked.hasPartner = row.hasPartner;
    return repacked;
  }
}

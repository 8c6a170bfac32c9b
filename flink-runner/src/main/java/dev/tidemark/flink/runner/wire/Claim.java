package dev.tidemark.flink.runner.wire;

import dev.tidemark.job.internal.EventBatch;
import dev.tidemark.job.internal.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * An input row's open entry in the ledger, which travels with it until its fate is known. Where a
 * stream feeds several stages the claim is split, and the row is booked when all shares are back.
 *
 * @param origin null unless the job has a side output or branches
 */
public record Claim(int input, long share, @Nullable Origin origin) {
  public static final long WHOLE = 1L << 62;

  /** Where the row came from, and how it read. */
  public record Origin(long number, String partition, String place, String text) {
    public static Origin of(long number, String partition, EventBatch batch, int row) {
      return new Origin(number, partition, batch.records().place(row), batch.records().record(row));
    }

    public void write(DataOutput out) throws IOException {
      out.writeLong(number);
      Stored.writeText(partition, out);
      Stored.writeText(place, out);
      Stored.writeText(text, out);
    }

    public static Origin read(DataInput in) throws IOException {
      return new Origin(
          in.readLong(), Stored.readText(in), Stored.readText(in), Stored.readText(in));
    }
  }

  public boolean isWhole() {
    return share == WHOLE;
  }

  public Claim part(int index, int parts) {
    return parts == 1
        ? this
        : new Claim(input, share / parts + (index == 0 ? share % parts : 0), origin);
  }

  public static void write(@Nullable Claim claim, DataOutput out) throws IOException {
    out.writeShort(claim == null ? -1 : claim.input);
    if (claim != null) {
      out.writeBoolean(claim.origin != null);
      if (claim.origin != null) {
        out.writeLong(claim.share);
        claim.origin.write(out);
      }
    }
  }

  public static @Nullable Claim read(DataInput in) throws IOException {
    int input = in.readShort();
    if (input < 0) {
      return null;
    }
    return in.readBoolean()
        ? new Claim(input, in.readLong(), Origin.read(in))
        : new Claim(input, WHOLE, null);
  }
}

package dev.tidemark.formats.records;

import dev.tidemark.formats.bytes.ByteSource;
import dev.tidemark.formats.bytes.Previewable;
import dev.tidemark.job.internal.Bytes;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A layout in which some wanted fields have one value for all records, such as those that a
 * folder's name gives.
 *
 * @param stored finds the other fields. In the place of each constant it scans a stand-in, which is
 *     then overwritten.
 */
record ConstantFieldsLayout(Layout stored, List<WantedField> wanted, List<Constant> constants)
    implements Layout {
  /**
   * The value of one wanted field.
   *
   * @param text empty for a null
   */
  record Constant(int field, Bytes text, boolean isNull) {}

  @Override
  public RecordReader reader(String name, ByteSource bytes, int bufferBytes) {
    RecordScanner scanner = new Scanner(stored.reader(name, bytes, 0).scanner(), constants);
    return new RecordReader(name, bytes, bufferBytes, scanner, wanted.size(), firstLine());
  }

  private boolean isConstant(int field) {
    return constants.stream().anyMatch(constant -> constant.field() == field);
  }

  @Override
  public void checkFields(Previewable input, Consumer<String> warnings) {
    if (constants.size() < wanted.size()) {
      stored.checkFields(input, warnings);
    }
  }

  @Override
  public String label(int field) {
    return isConstant(field) ? wanted.get(field).reference() : stored.label(field);
  }

  @Override
  public List<String> path(int field, Sample sample) {
    return isConstant(field) ? List.of(label(field)) : stored.path(field, sample);
  }

  @Override
  public @Nullable Format format() {
    return stored.format();
  }

  @Override
  public long firstLine() {
    return stored.firstLine();
  }

  @Override
  public List<String> notes() {
    return stored.notes();
  }

  @Override
  public char separator() {
    return stored.separator();
  }

  @Override
  public List<String> sampleCells() {
    return stored.sampleCells();
  }

  private static final class Scanner implements RecordScanner {
    private final RecordScanner stored;
    private final List<Constant> constants;
    private @Nullable Supplier<BlockScanner> storedScanners;
    private @Nullable Supplier<BlockScanner> scanners;

    Scanner(RecordScanner stored, List<Constant> constants) {
      this.stored = stored;
      this.constants = constants;
    }

    @Override
    public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
      int next = stored.scan(buffer, start, limit, atEnd, record);
      if (next != NEED_MORE && record.isData && record.problem == null) {
        for (Constant constant : constants) {
          record.replaceField(constant.field(), constant.text());
          record.typed[constant.field()] = constant.isNull();
        }
      }
      return next;
    }

    @Override
    public @Nullable Supplier<BlockScanner> blockScanners() {
      Supplier<BlockScanner> now = stored.blockScanners();
      if (now != storedScanners) {
        storedScanners = now;
        scanners = now == null ? null : () -> withConstants(now.get());
      }
      return scanners;
    }

    private BlockScanner withConstants(BlockScanner scanner) {
      return (text, from, to, block) -> {
        scanner.scan(text, from, to, block);
        for (Constant constant : constants) {
          block.field(constant.field()).setAll(block.size(), constant.text(), constant.isNull());
        }
      };
    }

    @Override
    public @Nullable String excuse(byte[] buffer, ScannedRecord record) {
      return stored.excuse(buffer, record);
    }

    @Override
    public Optional<BrokenInputException> whyUnfinished() {
      return stored.whyUnfinished();
    }

    @Override
    public boolean holdsRecord() {
      return stored.holdsRecord();
    }

    @Override
    public void releaseRecord() {
      stored.releaseRecord();
    }

    @Override
    public void onEnd() {
      stored.onEnd();
    }

    @Override
    public void save(DataOutput out) throws IOException {
      stored.save(out);
    }

    @Override
    public void restore(DataInput in) throws IOException {
      stored.restore(in);
    }
  }
}

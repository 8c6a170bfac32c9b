package dev.tidemark.formats;

import dev.tidemark.formats.number.DecimalMarks;
import dev.tidemark.formats.number.NumberReader;
import dev.tidemark.formats.number.PlainNumbers;
import dev.tidemark.formats.records.FieldColumn;
import dev.tidemark.formats.records.PlainText;
import dev.tidemark.formats.records.ScannedBlock;
import dev.tidemark.formats.records.ScannedRecord;
import dev.tidemark.job.internal.data.DecimalVector;
import dev.tidemark.job.internal.data.EventBatch;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decodes fields of unknown type, as texts and as numbers. */
final class UntypedColumns implements ColumnsDecoder {
  private final IntFunction<String> labels;
  private final NumberReader[] numbers;
  private final NumberReader[] typedNumbers;
  private final DecimalMarks marks = new DecimalMarks();
  private final TextFields texts;
  private final int textCount;
  private final int firstTextField;
  private final int firstValueField;

  UntypedColumns(
      Columns columns, IntFunction<String> labels, NumberReader[] numbers, TextFields texts) {
    this.labels = labels;
    this.numbers = numbers;
    this.typedNumbers =
        Arrays.stream(numbers).map(NumberReader::withPoint).toArray(NumberReader[]::new);
    for (int value = 0; value < numbers.length; value++) {
      marks.add(columns.values().get(value), numbers[value]);
    }
    this.texts = texts;
    textCount = columns.texts().size();
    firstTextField = columns.textField(0);
    firstValueField = columns.valueField(0);
  }

  @Override
  public @Nullable String decode(ScannedRecord record, EventBatch batch, int row) {
    byte[] bytes = record.bytes();
    for (int value = 0; value < numbers.length; value++) {
      int field = firstValueField + value;
      NumberReader reader = record.isTyped(field) ? typedNumbers[value] : numbers[value];
      if (!reader.read(
          bytes, record.start(field), record.end(field), batch.decimals(textCount + value), row)) {
        return RowDecoder.problem(record.text(field), labels.apply(field), reader::expectation);
      }
    }
    for (int text = 0; text < textCount; text++) {
      int field = firstTextField + text;
      texts.setField(bytes, record.start(field), record.end(field), batch.texts(text), row);
    }
    return null;
  }

  @Override
  public Block newBlock(ScannedBlock records) {
    return new UntypedBlock(records);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    marks.save(out);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    marks.restore(in);
  }

  private final class UntypedBlock implements Block {
    private final ScannedBlock records;
    private final PlainNumbers[] forms = new PlainNumbers[numbers.length];
    private final DecimalVector[] values = new DecimalVector[numbers.length];

    UntypedBlock(ScannedBlock records) {
      this.records = records;
      for (int value = 0; value < values.length; value++) {
        values[value] = new DecimalVector();
      }
    }

    @Override
    public void reset() {
      for (int value = 0; value < values.length; value++) {
        forms[value] = numbers[value].plainForms();
      }
    }

    @Override
    public void decode() {
      for (int value = 0; value < values.length; value++) {
        values[value].ensureCapacity(records.capacity());
        decodeNumbers(records.field(firstValueField + value), forms[value], values[value]);
      }
      for (int column = 0; column < textCount; column++) {
        FieldColumn field = records.field(firstTextField + column);
        if (!field.isPrintableAscii()) {
          rejectTextsToConvert(field);
        }
      }
    }

    private void decodeNumbers(FieldColumn field, PlainNumbers untyped, DecimalVector target) {
      int count = records.size();
      for (int from = 0; from < count; ) {
        int to = untyped == PlainNumbers.WITH_POINT ? count : field.endOfSameTyping(from, count);
        decodeNumbers(
            field, from, to, field.isTyped(from) ? PlainNumbers.WITH_POINT : untyped, target);
        from = to;
      }
    }

    private void decodeNumbers(
        FieldColumn field, int from, int to, PlainNumbers forms, DecimalVector target) {
      byte[] bytes = field.bytes();
      int[] starts = field.starts();
      int[] ends = field.ends();
      int row = forms.readShort(bytes, starts, ends, from, to, target);
      while (row < to) {
        if (!forms.read(bytes, starts[row], ends[row], target, row)) {
          records.reject(row);
        }
        row = forms.readShort(bytes, starts, ends, row + 1, to, target);
      }
    }

    private void rejectTextsToConvert(FieldColumn field) {
      byte[] bytes = field.bytes();
      int[] starts = field.starts();
      int[] ends = field.ends();
      for (int row = 0, count = records.size(); row < count; row++) {
        if (!PlainText.isPlain(bytes, starts[row], ends[row])) {
          records.reject(row);
        }
      }
    }

    @Override
    public void copy(int from, int to, EventBatch batch, int row) {
      for (int column = 0; column < textCount; column++) {
        FieldColumn field = records.field(firstTextField + column);
        batch
            .texts(column)
            .setAllWithoutKeyMarks(row, field.bytes(), field.starts(), field.ends(), from, to);
      }
      for (int value = 0; value < values.length; value++) {
        batch.decimals(textCount + value).copySmall(row, values[value], from, to);
      }
    }
  }
}

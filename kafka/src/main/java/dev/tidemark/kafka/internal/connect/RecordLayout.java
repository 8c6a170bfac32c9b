package dev.tidemark.kafka.internal.connect;

import dev.tidemark.formats.TableKey;
import dev.tidemark.formats.output.MessageWriter;
import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.connect.Notices;
import dev.tidemark.job.internal.connect.RowWriter;
import dev.tidemark.job.internal.connect.TableLayout;
import dev.tidemark.job.internal.data.Batch;
import dev.tidemark.job.internal.data.Column;
import dev.tidemark.job.internal.data.Schema;
import dev.tidemark.job.internal.data.TextVector;
import dev.tidemark.job.internal.plan.WindowNode;
import dev.tidemark.job.internal.setting.Setting;
import dev.tidemark.kafka.internal.sink.RecordWriter;
import dev.tidemark.kafka.internal.sink.RowEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shares an output's columns out between the key and the value of its records. */
final class RecordLayout {
  private final TopicOutputEndpoint topic;
  private final TableLayout rows;
  private final @Nullable TableKey key;
  private final boolean isUpsert;

  /** An upsert tells a change by its key and by tombstones, and so needs no column for it. */
  private final Schema columns;

  RecordLayout(TopicOutputEndpoint topic, TableLayout rows) {
    this.topic = topic;
    this.rows = rows;
    key = TableKey.in(topic.options());
    isUpsert = key != null && key.isUpsert();
    columns = isUpsert ? rows.schema() : rows.appendedSchema();
  }

  void check() {
    valuePart().check();
    if (key != null) {
      keyPart(key).check();
    }
  }

  RowWriter newWriter(MessageWriter.Receiver receiver, Notices notices) {
    RowEncoder value = valuePart().newEncoder(notices).ofColumns(columns, inValue());
    if (rows.hasChanges() && !isUpsert) {
      value = value.withChange(rows);
    }
    RowEncoder keys = null;
    if (key != null) {
      keys = keyPart(key).newEncoder(notices).ofColumns(columns, inKey(key));
    } else if (rows.keyCells() != TableLayout.NO_KEY) {
      keys = this::windowKey;
    }
    return new RecordWriter(keys, value, isUpsert, receiver);
  }

  private List<Integer> inValue() {
    return IntStream.range(0, columns.size())
        .filter(column -> key == null || !key.isOnlyInKey(columns.column(column).name()))
        .boxed()
        .toList();
  }

  private List<Integer> inKey(TableKey given) {
    return given.columns().stream().map(columns.names()::indexOf).toList();
  }

  private RecordPart valuePart() {
    return new RecordPart(
        columns.select(inValue()),
        topic.options(),
        topic.address().topic() + "-value",
        topic.clientSettings());
  }

  private RecordPart keyPart(TableKey given) {
    List<Column> renamed =
        columns.select(inKey(given)).columns().stream()
            .map(column -> column.named(given.nameInKey(column.name())))
            .toList();
    return new RecordPart(
        new Schema(renamed),
        topic.options().with(Setting.SCHEMA, null).with(given.format()),
        topic.address().topic() + "-key",
        topic.clientSettings());
  }

  /** The same key as beside a value of text: the window's key columns, joined by commas. */
  private byte[] windowKey(Batch batch, int row) {
    Bytes text = new Bytes();
    for (int cell = 0; cell < rows.keyCells(); cell++) {
      TextVector texts = batch.texts(WindowNode.FIRST_KEY_COLUMN + cell);
      if (cell > 0) {
        text.append(',');
      }
      if (!texts.isNull(row)) {
        text.append(texts.array(), texts.start(row), texts.length(row));
      }
    }
    return Arrays.copyOf(text.array(), text.length());
  }
}

package dev.tidemark.formats.records;

import dev.tidemark.job.internal.Bytes;
import dev.tidemark.job.internal.Texts;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Scans JSON documents whose events are the items of the arrays at a {@link RecordsPath}. It goes
 * through a document a token at a time and keeps only the brackets that are open, so a document may
 * have any size, and a checkpoint may fall between any two items.
 *
 * <p>Where each document has a line of its own, a broken one is set aside whole. In any other input
 * a syntax error ends the read.
 */
final class JsonDocumentScanner implements RecordScanner {
  /** A longer line is read without first checking the whole of it. */
  private static final int LONGEST_CHECKED_LINE = RecordReader.MAX_RECORD_BYTES / 2;

  /** What may come next within an object or array. Checkpoints store the ordinals. */
  private enum Expected {
    FIRST_PART,
    PART,
    COLON,
    VALUE,
    COMMA
  }

  /** An object or array that is open. */
  private static final class Container {
    final boolean isArray;

    /** The place in the path that it is at, or {@link RecordsPath#NOWHERE}. */
    final int place;

    Expected expected = Expected.FIRST_PART;

    /** The place of the value that is coming. */
    int nextPlace = RecordsPath.NOWHERE;

    long items;
    boolean hasNextStep;

    Container(boolean isArray, int place) {
      this.isArray = isArray;
      this.place = place;
    }

    char closer() {
      return isArray ? ']' : '}';
    }
  }

  private final RecordsPath path;
  private final boolean onePerLine;
  private final RecordScanner items;
  private final JsonParser parser;
  private final Deque<Container> open = new ArrayDeque<>();
  private final Bytes name = new Bytes();

  /**
   * @param items scans one value as a record
   */
  JsonDocumentScanner(RecordsPath path, boolean onePerLine, RecordScanner items) {
    this.path = path;
    this.onePerLine = onePerLine;
    this.items = items;
    this.parser = new JsonParser(false, JsonPath.NO_FIELDS, 0);
  }

  @Override
  public int scan(byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    parser.setText(buffer, limit);
    byte first = buffer[start];
    record.setSkipped(LineEnds.isBreak(first) ? 1 : 0);
    int afterSpace = LineEnds.isBreak(first) ? start + 1 : parser.skipSpace(start);
    if (afterSpace > start) {
      return afterSpace;
    }
    Container inner = open.peek();
    if (inner == null) {
      return startDocument(buffer, start, limit, atEnd, record);
    }
    if (first == inner.closer()
        && (inner.expected == Expected.FIRST_PART || inner.expected == Expected.COMMA)) {
      return close(buffer, start, record);
    }
    return switch (inner.expected) {
      case COMMA -> passMark(',', buffer, start, inner, Expected.PART);
      case COLON -> passMark(':', buffer, start, inner, Expected.VALUE);
      case VALUE -> scanValue(inner, inner.nextPlace, buffer, start, limit, atEnd, record);
      case FIRST_PART, PART ->
          inner.isArray
              ? scanValue(
                  inner,
                  path.afterItem(inner.place, inner.items),
                  buffer,
                  start,
                  limit,
                  atEnd,
                  record)
              : scanName(inner, buffer, start, limit, atEnd);
    };
  }

  private int startDocument(
      byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    if (buffer[start] == '#') {
      return LineEnds.skip(buffer, start, limit, atEnd, record);
    }
    if (buffer[start] != '{' && buffer[start] != '[') {
      return setLineAside("it is not a JSON document", buffer, start, limit, atEnd, record);
    }
    if (onePerLine) {
      int end = parser.skipValue(start, 0);
      if (end != JsonParser.FAILED && path.leadsNowhereIn(buffer, start, end)) {
        record.setData(buffer, start, end, 0);
        record.problem = path.problem();
        return end;
      }
      if (end == JsonParser.FAILED && parser.failedAt - start <= LONGEST_CHECKED_LINE) {
        String problem = JsonScanner.notJson(parser.failure, parser.failedAt - start);
        return setLineAside(problem, buffer, start, limit, atEnd, record);
      }
    }
    open.push(new Container(buffer[start] == '[', RecordsPath.START));
    return start + 1;
  }

  private static int setLineAside(
      String problem, byte[] buffer, int start, int limit, boolean atEnd, ScannedRecord record) {
    record.setData(buffer, start, JsonScanner.endOfLine(buffer, start, limit), 1);
    record.problem = problem;
    return LineEnds.after(record.textEnd, limit, atEnd);
  }

  private static int passMark(char mark, byte[] buffer, int at, Container inner, Expected next) {
    if (buffer[at] != mark) {
      String or = mark == ',' ? " or '" + inner.closer() + "'" : "";
      throw JsonScanner.unreadable("'" + mark + "'" + or + " should come", 0);
    }
    inner.expected = next;
    return at + 1;
  }

  private int scanName(Container object, byte[] buffer, int start, int limit, boolean atEnd) {
    if (buffer[start] != '"') {
      throw JsonScanner.unreadable("a name in double quotes should come", 0);
    }
    int end = skipScalar(buffer, start, limit, atEnd);
    if (end != NEED_MORE) {
      name.clear();
      JsonEscapes.unescape(buffer, start + 1, end - 1, name);
      object.nextPlace =
          path.afterMember(object.place, Texts.decode(name.array(), 0, name.length()));
      object.expected = Expected.COLON;
    }
    return end;
  }

  private int scanValue(
      Container parent,
      int place,
      byte[] buffer,
      int start,
      int limit,
      boolean atEnd,
      ScannedRecord record) {
    int end;
    if (path.isEvent(place)) {
      end = items.scan(buffer, start, limit, atEnd, record);
    } else if (buffer[start] == '{' || buffer[start] == '[') {
      if (open.size() == JsonParser.MAX_DEPTH) {
        throw JsonScanner.unreadable(JsonParser.TOO_DEEP, 0);
      }
      open.push(new Container(buffer[start] == '[', place));
      end = start + 1;
    } else {
      end = skipScalar(buffer, start, limit, atEnd);
      if (end != NEED_MORE && place != RecordsPath.NOWHERE) {
        setDeadEnd(buffer, start, end, record);
      }
    }
    if (end != NEED_MORE) {
      parent.expected = Expected.COMMA;
      parent.hasNextStep |= place != RecordsPath.NOWHERE;
      parent.items++;
    }
    return end;
  }

  private int skipScalar(byte[] buffer, int start, int limit, boolean atEnd) {
    int end = parser.skipValue(start, 0);
    boolean isCut =
        end == JsonParser.FAILED ? parser.failedAt >= limit : end == limit && buffer[start] != '"';
    if (isCut && !atEnd) {
      return NEED_MORE;
    }
    if (end == JsonParser.FAILED) {
      throw JsonScanner.unreadable(isCut ? "it ends within a value" : parser.failure, 0);
    }
    return end;
  }

  private int close(byte[] buffer, int at, ScannedRecord record) {
    Container closed = open.pop();
    boolean mayBeEmpty = closed.isArray && path.takesEveryItem(closed.place);
    if (closed.place != RecordsPath.NOWHERE && !closed.hasNextStep && !mayBeEmpty) {
      setDeadEnd(buffer, at, at + 1, record);
    }
    return at + 1;
  }

  /** A value on the path that does not lead on may have had events, so it is a malformed row. */
  private void setDeadEnd(byte[] buffer, int start, int end, ScannedRecord record) {
    record.setData(buffer, start, end, 0);
    record.problem = path.problem();
  }

  @Override
  public void onEnd() {
    if (!open.isEmpty()) {
      throw new BrokenInputException(
          "the JSON document never closes, so the input may be cut short; if it is whole, add '"
              + open.element().closer()
              + "'",
          0);
    }
  }

  @Override
  public void save(DataOutput out) throws IOException {
    out.writeInt(open.size());
    for (Container container : open) {
      out.writeBoolean(container.isArray);
      out.writeInt(container.place);
      out.writeUTF(container.expected.name());
      out.writeInt(container.nextPlace);
      out.writeLong(container.items);
      out.writeBoolean(container.hasNextStep);
    }
  }

  @Override
  public void restore(DataInput in) throws IOException {
    open.clear();
    for (int left = in.readInt(); left > 0; left--) {
      Container container = new Container(in.readBoolean(), in.readInt());
      container.expected = Expected.valueOf(in.readUTF());
      container.nextPlace = in.readInt();
      container.items = in.readLong();
      container.hasNextStep = in.readBoolean();
      open.addLast(container);
    }
  }
}
